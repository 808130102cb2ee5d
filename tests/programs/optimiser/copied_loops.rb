# Each of these loops gets a fast copy, and one copy passes on a value that another defines.
def failed(error) = puts("raised #{error.class}: #{error.message}")

module Walk
  def self.probe(breaks, maybe)
    x = [7][0]
    @list = [7, 7, 7]
    i = 0
    while i < @list.size
      if breaks && i == 0
        other = @list.each { |one| print "given: "; p [one]; true }
        other.fill(nil, 1, 1)
      end
      x = @list[i]
      print $role
      p([x, x.nil?, x == 7, "#{x}"]) rescue failed($!)
      print $role
      p(x + 1) rescue failed($!)
      i += 1
    end
  end

  [false, true, false, true].each do |breaks|
    $role = breaks ? "break: " : "keep: "
    probe(breaks, breaks ? nil : 7) rescue failed($!)
  end
end
