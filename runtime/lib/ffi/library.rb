Primitive.declares :rare

module FFI
  CURRENT_PROCESS = USE_THIS_PROCESS_AS_LIBRARY = Object.new.freeze

  module Library
    LIBC = "libc.so.6"
    CURRENT_PROCESS = FFI::CURRENT_PROCESS

    # Each argument is a name, or an Array of names of which the first that opens is taken.
    def ffi_lib(*names)
      raise LoadError, "library names list must not be empty" if names.empty?

      @ffi_handles = names.map { |name| __open(Array(name)) }
    end

    def ffi_convention(_convention = nil) = :default

    def attach_function(name, *signature)
      signature.pop if Hash === signature.last
      symbol, params, result = signature.size == 2 ? [name, *signature] : signature
      type = FunctionType.new(find_type(result), params.map { it == :varargs ? it : find_type(it) })
      address = __find(symbol.to_s)
      call = proc { |*args, &block| type.__call(address, args, block) }
      define_singleton_method(name, &call)
      define_method(name, &call)
      is_plain = !Callbacks.any? && [*params, result].none? { __types.key?(it) }
      @ffi_releasable = is_plain ? { name.to_sym => address } : {}
      Function.new(type.return_type, type.param_types, Pointer.new(address))
    end

    def attach_variable(name, symbol = name, type)
      pointer = Pointer.new(__find(symbol.to_s))
      type = find_type(type)
      define_singleton_method(name) { pointer.read(type) }
      define_singleton_method(:"#{name}=") { |value| pointer.write(type, value) }
      pointer
    end

    def callback(name = nil, params, result)
      Callbacks.expect
      type = FunctionType.new(find_type(result), params.map { find_type(it) })
      name ? typedef(type, name) : type
    end

    def enum(*list)
      tag = list.shift if list.size == 2 && Array === list.last
      type = Enum.new(list.flatten, tag)
      (@ffi_enums ||= []) << type
      tag ? typedef(type, tag) : type
    end

    def enum_type(tag) = __types[tag]
    def enum_value(symbol) = @ffi_enums&.filter_map { it[symbol] }&.first
    def typedef(old, name) = __types[name] = find_type(old)
    def find_type(type) = __types[type] || Type.find(type)

    def __types = @ffi_types ||= {}

    # Gives up the function that was just attached, for compiled code to call directly, and returns
    # its address. Gives nil if it needs the interpreted call.
    def __release(name)
      address = @ffi_releasable&.delete(name)
      [singleton_class, self].each { it.remove_method(name) } if address
      address
    end

    def __open(names)
      reasons = []
      names.flat_map { __file_names(it) }.each do |file|
        handle = Primitive.ffi_open(file)
        return handle if Primitive.integer?(handle)

        reasons << "Could not open library '#{file}': #{handle}"
      end
      raise LoadError, reasons.join(".\n")
    end

    # libc.so and libm.so are scripts for the linker, and are present only beside a compiler.
    def __file_names(name)
      return [nil] if name.equal?(CURRENT_PROCESS)

      name = name.to_s
      return [name] if name.include?("/") || name.match?(/\.so(\.|\z)/)

      file = "lib#{name.delete_prefix("lib")}.so"
      %w[libc.so libm.so].include?(file) ? ["#{file}.6"] : [name, file]
    end

    def __find(symbol)
      raise LoadError, "no library specified" unless @ffi_handles

      address = @ffi_handles.map { Primitive.ffi_find(it, symbol) }.find { it != 0 }
      address or raise NotFoundError, "Function '#{symbol}' not found in the libraries of #{self}"
    end
  end
end
