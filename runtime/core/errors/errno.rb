Primitive.declares :rare

class SystemCallError < StandardError
  def self.new(*args)
    return super unless Primitive.same?(self, SystemCallError)

    Core.check_arity(args.size, 1, 3)
    args.unshift(nil) if args.size == 1 && Primitive.fixnum?(args[0])
    klass = Core.errno_class(Core.to_long(args[1])) unless args[1].nil?
    klass ? klass.new(args[0], args[2]) : super(*args)
  end

  def self.===(error)
    return true if Primitive.kind_of?(error, self)
    return false if Primitive.same?(self, SystemCallError) || !Core.responds?(error, :errno)

    error.errno == self::Errno
  end

  def initialize(detail = nil, *more)
    is_generic = Primitive.same?(self.class, SystemCallError)
    Core.check_arity(more.size + 1, is_generic ? 1 : 0, is_generic ? 3 : 2)
    @errno = is_generic ? more.shift : self.class::Errno
    text = @errno.nil? ? +"unknown error" : Primitive.errno_text(Core.to_long(@errno))
    text << " @ #{more.first}" if detail && more.first
    text << " - " << Core.to_str(detail) unless detail.nil?
    super(text)
  end

  def errno = @errno
end

module Errno; end

module Core
  LAST_ERRNO = 133

  # The classes, by number.
  @errno_classes = []

  def self.errno_class(number)
    return if number < 0 || number > LAST_ERRNO

    Primitive.array_entry(@errno_classes, number) || define_errno(number, false)
  end

  # With `only_mentioned`, it leaves for later a class whose name no code has.
  def self.define_errno(number, only_mentioned)
    name = Primitive.errno_name(number, only_mentioned) or return
    klass = Primitive.constant_set(Errno, name, Primitive.new_class(SystemCallError))
    Primitive.constant_set(klass, :Errno, number)
    Primitive.array_put(@errno_classes, number, klass)
    klass
  end

  def self.define_errnos
    while (number = Primitive.array_size(@errno_classes)) <= LAST_ERRNO
      Primitive.array_push(@errno_classes, nil)
      define_errno(number, Primitive.core_trimmed?)
    end
  end

  # Gives the result of a system call, or raises if it is a negated errno.
  def self.checked(result, detail = nil, function = nil)
    return result unless Primitive.fixnum?(result) && result < 0

    raise SystemCallError.new(detail, -result, function)
  end
end

module Errno
  Core.define_errnos

  EWOULDBLOCK = EAGAIN
  EDEADLOCK = EDEADLK
  ENOTSUP = EOPNOTSUPP

  # Other systems have these, and portable programs name them in rescue clauses.
  EAUTH = EBADARCH = EBADEXEC = EBADMACHO = EBADRPC = ECAPMODE = EDEVERR = EDOOFUS = NOERROR
  EFTYPE = EIPSEC = ELAST = ENEEDAUTH = ENOATTR = ENOPOLICY = ENOTCAPABLE = EPROCLIM = NOERROR
  EPROCUNAVAIL = EPROGMISMATCH = EPROGUNAVAIL = EPWROFF = EQFULL = ERPCMISMATCH = NOERROR
  ESHLIBVERS = NOERROR
end
