//! The primitives that test a value, and what a branch on one shows about it.

use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{Block, Op, Var};
use spinel_frontend::primitives::PrimitiveId;

use super::body::Vars;
use super::modules::ModuleId;
use super::places::Place;
use super::solver::Solver;
use super::values::{ALWAYS_ESCAPED, Atom, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Falsy,
    Is(Atom),
    Fixnum,
    Immediate,
    Frozen,
    Layout(Builtin),
    Same,
    KindOf,
    CoreMethod,
    Responds,
}

/// Whether a test may fail, and whether it may pass.
type Outcomes = [bool; 2];

const EITHER: Outcomes = [true, true];

fn exactly(passes: bool) -> Outcomes {
    [!passes, passes]
}

fn any_of(outcomes: impl IntoIterator<Item = Outcomes>) -> Outcomes {
    outcomes.into_iter().fold([false; 2], |all, one| [all[0] || one[0], all[1] || one[1]])
}

impl Test {
    pub fn named(name: &str) -> Option<Test> {
        Some(match name {
            "is_falsy" => Test::Falsy,
            "is_nil" => Test::Is(Atom::NIL),
            "is_undefined" => Test::Is(Atom::Undefined),
            "is_fixnum" => Test::Fixnum,
            "is_immediate" => Test::Immediate,
            "is_frozen" | "is_module_frozen" => Test::Frozen,
            "is_integer" => Test::Layout(Builtin::Integer),
            "is_float" => Test::Layout(Builtin::Float),
            "is_symbol" => Test::Layout(Builtin::Symbol),
            "is_string" => Test::Layout(Builtin::String),
            "is_array" => Test::Layout(Builtin::Array),
            "is_hash" => Test::Layout(Builtin::Hash),
            "is_proc" => Test::Layout(Builtin::Proc),
            "is_module" => Test::Layout(Builtin::Module),
            "is_class" => Test::Layout(Builtin::Class),
            "is_same" => Test::Same,
            "is_kind_of" => Test::KindOf,
            "is_core_method" => Test::CoreMethod,
            "is_responding" => Test::Responds,
            _ => return None,
        })
    }

    /// Whether the unknown is worth telling apart, on the edge for `truth`.
    fn splits_unknown(self, truth: bool) -> bool {
        match self {
            Test::Falsy | Test::Is(_) | Test::Fixnum | Test::Layout(_) | Test::KindOf => truth,
            _ => false,
        }
    }
}

impl Solver<'_> {
    pub fn answer(&mut self, test: Test, args: &[Value]) -> Value {
        let second = args.get(1).copied().unwrap_or_default();
        let atoms = self.values.atoms(args[0]);
        // Every atom must be tested, so that the methods that it looks up are kept.
        let [may_fail, may_pass] =
            any_of(atoms.iter().map(|&atom| self.outcomes(test, atom, second)));
        let answers = [may_fail.then_some(Atom::FALSE), may_pass.then_some(Atom::TRUE)];
        self.values.of(answers.into_iter().flatten())
    }

    /// The variables on the edge for `truth`, or None if it cannot be taken.
    pub fn narrow(
        &mut self,
        block: &Block,
        condition: Var,
        truth: bool,
        vars: &Vars,
    ) -> Option<Vars> {
        let kept = self.values.filter(vars[condition], |atom| atom.may_be(truth));
        if kept == Value::NONE {
            return None;
        }
        let mut narrowed = vars.clone();
        narrowed[condition] = kept;
        let source = block.instrs.last().filter(|instr| instr.dest == Some(condition));
        match source.map(|instr| &instr.op) {
            Some(Op::Copy(original)) => narrowed[*original] = kept,
            Some(Op::Primitive(id, args)) if !args.contains(&condition) => {
                if let Some(test) = self.test_of(*id) {
                    let operands: Vec<Value> = args.iter().map(|&arg| vars[arg]).collect();
                    narrowed[args[0]] = self.passing(test, &operands, truth);
                    if narrowed[args[0]] == Value::NONE {
                        return None;
                    }
                }
            }
            _ => {}
        }
        Some(narrowed)
    }

    pub fn test_of(&self, id: PrimitiveId) -> Option<Test> {
        Test::named(&self.program.primitives[id].name)
    }

    /// The part of the first operand for which the test may give `truth`.
    fn passing(&mut self, test: Test, args: &[Value], truth: bool) -> Value {
        let mut operand = args[0];
        if test.splits_unknown(truth) && self.values.has(operand, Atom::Unknown) {
            let escaped = self.escaped_for(test);
            operand = self.values.filter(operand, |&atom| atom != Atom::Unknown);
            operand = self.values.union(operand, escaped);
        }
        let atoms = self.values.atoms(operand);
        let second = args.get(1).copied().unwrap_or_default();
        let mut kept = Vec::new();
        for &atom in atoms.iter() {
            if self.outcomes(test, atom, second)[usize::from(truth)] {
                let is_fixnum = test == Test::Fixnum && truth;
                kept.push(if is_fixnum { Atom::Fixnum } else { atom });
            }
        }
        self.values.of(kept)
    }

    /// Only a test of classes need be run again when more escapes.
    fn escaped_for(&mut self, test: Test) -> Value {
        match test {
            Test::Layout(Builtin::Integer | Builtin::Float | Builtin::Symbol)
            | Test::Falsy
            | Test::Is(_)
            | Test::Fixnum => self.values.of(ALWAYS_ESCAPED),
            Test::Layout(Builtin::Module | Builtin::Class) => Value::UNKNOWN,
            _ => self.read(Place::Escaped),
        }
    }

    fn outcomes(&mut self, test: Test, atom: Atom, second: Value) -> Outcomes {
        if atom == Atom::Unknown || atom == Atom::SomeClass {
            if matches!(test, Test::CoreMethod | Test::Responds) {
                self.escape_atom(atom);
                self.names(second).into_iter().for_each(|name| self.send_to_escaped(name, None));
            }
            return EITHER;
        }
        let class = self.modules.class_of(atom);
        match test {
            Test::Falsy => exactly(atom.may_be(false)),
            Test::Is(wanted) => exactly(atom == wanted),
            Test::Fixnum if atom == Atom::of(Builtin::Integer) => EITHER,
            Test::Fixnum => exactly(atom == Atom::Fixnum),
            Test::Immediate => match class {
                Some(class) => [atom != Atom::Fixnum, is_sometimes_immediate(class)],
                None => EITHER,
            },
            Test::Frozen => match atom {
                Atom::List(_) => [true, self.read(Place::Frozen(atom)) != Value::NONE],
                // A singleton class freezes with its object.
                Atom::Module(module) if self.modules.real_class(module) == module => {
                    let places = [atom, Atom::Unknown].map(Place::Frozen);
                    [true, places.into_iter().any(|place| self.read(place) != Value::NONE)]
                }
                _ => EITHER,
            },
            Test::Same => {
                let others = self.values.atoms(second);
                any_of(others.iter().map(|&other| self.sameness(atom, other)))
            }
            Test::Layout(builtin) => match class {
                Some(class) => exactly(self.ancestors(class).contains(&ModuleId::of(builtin))),
                None => exactly(false),
            },
            Test::KindOf | Test::CoreMethod | Test::Responds => match class {
                Some(class) if test == Test::KindOf => self.kinship(class, second),
                Some(class) => self.method_outcomes(test, class, second),
                None => exactly(false),
            },
        }
    }

    fn sameness(&mut self, left: Atom, right: Atom) -> Outcomes {
        let is_unique = |atom| {
            matches!(atom, Atom::NIL | Atom::TRUE | Atom::FALSE | Atom::Undefined | Atom::Symbol(_))
        };
        if is_unique(left) && is_unique(right) {
            return exactly(left == right);
        }
        let is_vague = right == Atom::Unknown || right == Atom::SomeClass;
        [true, is_vague || self.modules.class_of(left) == self.modules.class_of(right)]
    }

    fn kinship(&mut self, class: ModuleId, modules: Value) -> Outcomes {
        if self.values.has(modules, Atom::Unknown) || self.values.has(modules, Atom::SomeClass) {
            return EITHER;
        }
        let ancestors = self.ancestors(class);
        let outcomes = self.modules_in(modules).into_iter().map(|module| {
            let is_related = ancestors.contains(&module);
            let is_exact = !self.modules.is_merged(module)
                && self.modules.is_class(module)
                && self.read(Place::Copied(module)) == Value::NONE;
            [!is_related || !is_exact, is_related]
        });
        any_of(outcomes.collect::<Vec<_>>())
    }

    fn method_outcomes(&mut self, test: Test, class: ModuleId, names: Value) -> Outcomes {
        let outcomes = self.names(names).into_iter().map(|name| {
            let found = self.lookup(class, name);
            let is_own = self.values.has(found.entries, Atom::OwnMethod);
            let is_found = found.entries != Value::NONE;
            // Visibility is not followed, nor is `undef`.
            match test {
                Test::CoreMethod => [is_own || !found.certain, is_found],
                _ => [true, is_found],
            }
        });
        any_of(outcomes.collect::<Vec<_>>())
    }
}

fn is_sometimes_immediate(class: ModuleId) -> bool {
    use Builtin::{FalseClass, Float, Integer, NilClass, Symbol, TrueClass};
    [NilClass, TrueClass, FalseClass, Integer, Float, Symbol].map(ModuleId::of).contains(&class)
}
