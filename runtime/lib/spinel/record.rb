# Writes the log from which `spinel record` makes a profile.
class << Core
  def record(word, *fields)
    @record_log << "#{word} #{fields.map { |field| field.to_s.unpack1("H*") }.join(" ")}\n"
  end

  # As the compiler describes the class. One that it cannot name has no name here.
  def recorded_name(klass)
    attached = klass && Primitive.attached_object(klass)
    return klass && module_path(klass) unless attached
    return "main" if Primitive.same?(attached, Primitive.main_object)

    "#<Class:#{module_path(attached)}>" if Primitive.module?(attached)
  end

  # A process that the program starts or forks is not recorded.
  def start_recording(path)
    @record_log = []
    recorder = Process.pid
    Kernel.at_exit { write_record_log(path) if Process.pid == recorder }
  end

  def write_record_log(path)
    Primitive.recorded_events.each do |number, klass, count|
      record(:event, number, recorded_name(klass), count)
    end
    File.binwrite(path, @record_log.uniq.join)
  end
end

class << Core::Evaluator
  alias compile_unrecorded compile
  alias run_file_unrecorded run_file

  def compile(source, ...)
    Core.record(:evaluated, *Core.calling_location, source)
    compile_unrecorded(source, ...)
  end

  def run_file(path, ...)
    Core.record(:loaded, path)
    run_file_unrecorded(path, ...)
  end
end

Core.start_recording(ENV.delete("SPINEL_RECORD_LOG"))
