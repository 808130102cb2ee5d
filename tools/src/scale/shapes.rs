//! Generated programs whose size is linear in a count of units.

#[derive(Clone, Copy, PartialEq, Debug, clap::ValueEnum)]
pub enum Shape {
    /// A model, a store, a subclass of a shared base and a driver for each unit
    Application,
    /// One Array that holds an instance of every class
    Classes,
    /// Many methods of one name, each called on its own class
    SameName,
    /// One chain of calls
    Chain,
    /// One expression
    Expression,
    /// One Hash literal
    Literal,
    /// Types that nest more deeply at each call
    Nesting,
    /// One top level, with loops in it
    TopLevel,
    /// One loop around one `case`, as a scanner generator writes
    Scanner,
}

/// Every shape's unit is about as much code as an application's, which is this many lines.
const UNIT_LINES: usize = 40;

impl Shape {
    pub fn program(self, units: usize) -> String {
        let each = |lines: usize, text: fn(usize) -> String| {
            (0..units * UNIT_LINES / lines).map(text).collect::<String>()
        };
        let last = |lines: usize| units * UNIT_LINES / lines;
        match self {
            Shape::Application => format!(
                "{BASE}{}puts $total\n",
                each(UNIT_LINES, |n| UNIT.replace("_N", &n.to_string()))
            ),
            Shape::Classes => format!(
                "ALL = []\n{}puts ALL.sum {{ |one| one.weigh(2) }}\n",
                each(4, |n| format!(
                    "class C{n}\n  def weigh(by) = by * {n}\nend\nALL << C{n}.new\n"
                ))
            ),
            Shape::SameName => format!(
                "$total = 0\n{}puts $total\n",
                each(4, |n| format!(
                    "class C{n}\n  def step(x) = x + {n}\nend\n2.times {{ $total = C{n}.new.step($total) }}\n"
                ))
            ),
            Shape::Chain => format!(
                "{}def f{}(x) = x\nputs f0(0)\n",
                each(4, |n| format!(
                    "def f{n}(x)\n  return x if x > 500\n  f{}(x + 1)\nend\n",
                    n + 1
                )),
                last(4)
            ),
            Shape::Expression => {
                format!("def sum(x) = x{}\nputs sum(3)\n", each(4, |n| format!(" +\n  x * {n}")))
            }
            Shape::Literal => format!(
                "TABLE = {{\n{}}}\nputs TABLE.size\n",
                each(1, |n| format!("  k{n}: [{n}, \"v{n}\"],\n"))
            ),
            Shape::Nesting => format!(
                "{}def wrap{}(x, _) = x\nputs wrap0(1, 0).inspect.size\n",
                each(4, |n| format!(
                    "def wrap{n}(x, depth)\n  return x if depth > 20\n  wrap{}([x, {{ at: x.class }}], depth + 1)\nend\n",
                    n + 1
                )),
                last(4)
            ),
            Shape::TopLevel => format!(
                "total = 0\n{}puts total\n",
                each(4, |n| format!(
                    "i{n} = 0\nwhile (i{n} += 1) < 3\n  total = (total + i{n} * {n}) % 9973\nend\n"
                ))
            ),
            Shape::Scanner => format!(
                "def scan(codes)\n  state = total = 0\n  while (code = codes.pop)\n    case state\n{}    \
                 end\n  end\n  total\nend\nputs scan((1..99).to_a)\n",
                each(4, |n| format!(
                    "    when {n}\n      total += codes[{n}] || code * {n}\n      next if code == {n}\n      state += 1\n"
                ))
            ),
        }
    }
}

const BASE: &str = include_str!("base.rb");
const UNIT: &str = include_str!("unit.rb");
