# Runs one spec file under mspec: driver SPEC_FILE RESULTS_FILE.
# Each line of the results is "pass" or "fail", the example's description, and the problem.
require "mspec/utils/script"
require "mspec"

# mspec has these for the implementations that it knows by name, and raises on any other.
def fixnum_max = (2**62) - 1
def fixnum_min = -(2**62)

class ResultWriter
  def initialize(path)
    @results = File.open(path, "wb")
    @results.sync = true
  end

  def before(_example)
    @problem = nil
    @skips = MSpec.skips.size
  end

  def exception(failure)
    problem = "#{flat(failure.message)} at #{flat(failure.backtrace.lines.first)}"
    failure.it.empty? ? write("fail", failure.description, problem) : @problem ||= problem
  end

  def after(example)
    @problem ||= "skipped" if MSpec.skips.size > @skips
    write(@problem ? "fail" : "pass", example.description, @problem)
  end

  private

  def write(*fields) = @results.write("#{fields.map { |field| flat(field) }.join("\t")}\n")
  def flat(text) = text.to_s.b.tr("\t\r\n", "   ").strip
end

spec_file, results_path = ARGV.shift(2)
writer = ResultWriter.new(results_path)
%i[before exception after].each { |event| MSpec.register(event, writer) }
MSpec.register_files([spec_file])
MSpec.process
