# Keeps a table in SQLite, through its C interface.
#     spinel -E examples/sqlite.rb
module SQLite
  ffi_lib "sqlite3"

  ffi_const :OK, 0
  ffi_const :ROW, 100
  # Tells SQLite to copy the text that it is given.
  ffi_const :TRANSIENT, -1

  ffi_func :sqlite3_open, [:str, :ptr], :int
  ffi_func :sqlite3_close, [:ptr], :int
  ffi_func :sqlite3_errmsg, [:ptr], :str
  ffi_func :sqlite3_prepare_v2, [:ptr, :str, :int, :ptr, :ptr], :int
  ffi_func :sqlite3_bind_double, [:ptr, :int, :double], :int
  ffi_func :sqlite3_bind_text, [:ptr, :int, :str, :int, :ptr], :int
  ffi_func :sqlite3_step, [:ptr], :int
  ffi_func :sqlite3_column_count, [:ptr], :int
  ffi_func :sqlite3_column_text, [:ptr, :int], :str
  ffi_func :sqlite3_finalize, [:ptr], :int

  # Where SQLite puts a pointer that it gives back, and how to read it from there.
  ffi_buffer :out, 8
  ffi_read_ptr :pointer_in, 0
end

class Database
  class Error < StandardError; end

  def self.open(path)
    database = new(path)
    yield database
  ensure
    database&.close
  end

  def initialize(path)
    status = SQLite.sqlite3_open(path, SQLite.out)
    @handle = SQLite.pointer_in(SQLite.out)
    check(status)
  end

  def close = SQLite.sqlite3_close(@handle)

  # Returns the rows, each an Array of Strings and nils.
  def query(sql, *values)
    check(SQLite.sqlite3_prepare_v2(@handle, sql, -1, SQLite.out, nil))
    statement = SQLite.pointer_in(SQLite.out)
    values.each.with_index(1) { |value, place| check(bind(statement, place, value)) }
    rows = []
    rows << row(statement) while SQLite.sqlite3_step(statement) == SQLite::ROW
    check(SQLite.sqlite3_finalize(statement))
    rows
  end

  private

  def bind(statement, place, value)
    return SQLite.sqlite3_bind_double(statement, place, value) if value.is_a?(Numeric)

    SQLite.sqlite3_bind_text(statement, place, value, -1, SQLite::TRANSIENT)
  end

  def row(statement)
    Array.new(SQLite.sqlite3_column_count(statement)) { SQLite.sqlite3_column_text(statement, it) }
  end

  def check(status)
    raise Error, SQLite.sqlite3_errmsg(@handle) unless status == SQLite::OK
  end
end

Database.open(":memory:") do |database|
  database.query("CREATE TABLE gems (name TEXT, hardness REAL)")
  { "spinel" => 8.0, "ruby" => 9.0, "péridot" => 6.5 }.each do |name, hardness|
    database.query("INSERT INTO gems VALUES (?, ?)", name, hardness)
  end
  p database.query("SELECT name, hardness, NULL FROM gems WHERE hardness < ? ORDER BY name", 9)
  database.query("SELECT * FROM pearls")
rescue Database::Error => error
  puts error.message
end
