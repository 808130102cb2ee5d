//! HIR: a small control-flow graph language, one body per method, block,
//! class body and file.
//!
//! Variables are mutable and start as nil; HIR is not SSA. Every operand is a
//! variable, so evaluation order is settled here. A local that a block may see
//! change lives in a cell; every other captured local is copied into the closure.

mod print;
mod verify;
mod visit;

pub use self::print::print_body;
pub use self::verify::verify;

use crate::builtins::Builtin;
use crate::id_type;
use crate::ids::IdVec;
use crate::names::Name;
use crate::primitives::PrimitiveId;
use crate::program::FileId;

id_type!(BodyId, "body");
id_type!(BlockId, "b");
id_type!(HandlerId, "h");
id_type!(Var, "v");

/// A place in the body's file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BodyKind {
    File,
    /// The body of `class`, `module` or `class << object`.
    Class,
    Method,
    /// May run as a proc, a lambda or a method, under any self.
    Block,
}

impl BodyKind {
    pub fn runs_once(self) -> bool {
        matches!(self, BodyKind::File | BodyKind::Class)
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    pub kind: BodyKind,
    /// The method's name, or for other bodies the base of the backtrace label:
    /// `<main>`, `<top (required)>`, `<class:Foo>`. A block has its home's.
    pub name: Name,
    pub file: FileId,
    pub span: Span,
    /// The body whose text holds this one.
    pub parent: Option<BodyId>,
    pub params: Params,
    /// Set on entry from the closure, in the order of `Op::Closure::captures`.
    pub captures: Vec<Var>,
    /// The source name of each variable that has one.
    pub vars: IdVec<Var, Option<Name>>,
    /// Block 0 is the entry, and nothing jumps to it.
    pub blocks: IdVec<BlockId, Block>,
    pub handlers: IdVec<HandlerId, Handler>,
    /// The first instruction is `Op::CallerFrame`.
    pub takes_frame: bool,
    /// The argument of a core method's `Primitive.declares`: what a call of it
    /// means for the class table, such as `attr_reader` or `include`.
    pub declares: Option<Name>,
}

/// A parameter list. Binding sets each variable; a missing optional or keyword
/// is set to undefined, and the body's first instructions compute its default.
#[derive(Clone, Debug, Default)]
pub struct Params {
    pub required: Vec<Var>,
    pub optional: Vec<Var>,
    pub rest: Option<Var>,
    pub post: Vec<Var>,
    pub keywords: Vec<Keyword>,
    pub keyword_rest: Option<Var>,
    /// `**nil`.
    pub refuses_keywords: bool,
    /// Run as a proc, a lone Array argument is spread over the parameters.
    pub spreads: bool,
    /// Whatever follows `required` stays as the caller passed it, for
    /// `Spread::Forwarded`. Only `required` may be set beside this.
    pub forwards: bool,
    /// The one `required` parameter gets nil for no argument, and an Array for several.
    pub packs: bool,
    /// What `Method#parameters` reports.
    pub reflected: Vec<(ParamKind, Option<Name>)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Keyword {
    pub name: Name,
    pub var: Var,
    pub required: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ParamKind {
    Required,
    Optional,
    Rest,
    RequiredKeyword,
    OptionalKeyword,
    KeywordRest,
    NoKeywords,
    Block,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub instrs: Vec<Instr>,
    pub exit: Exit,
    pub exit_span: Span,
    /// Where unwinding from this block looks first. With none, it leaves the body.
    pub handler: Option<HandlerId>,
}

/// Unwinding carries one token, an exception or a jump, to the innermost
/// handler that accepts it.
#[derive(Clone, Debug)]
pub struct Handler {
    pub kind: HandlerKind,
    /// Receives the token, or for `Catch` the value thrown.
    pub dest: Var,
    pub target: BlockId,
    pub parent: Option<HandlerId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum HandlerKind {
    /// Accepts exceptions.
    Rescue,
    /// Accepts everything.
    Ensure,
    /// Accepts jumps to this tag, a cell that holds true while it is open.
    /// Any unwinding that gets here closes the tag; on other ways out the body
    /// stores false in it.
    Catch(Var),
}

#[derive(Clone, Debug)]
pub enum Exit {
    Jump(BlockId),
    /// On Ruby truthiness.
    Branch {
        condition: Var,
        then: BlockId,
        otherwise: BlockId,
    },
    Return(Var),
    /// Goes on unwinding with a token that a handler received.
    Unwind(Var),
    /// A `break` or `return` out of a block. Raises LocalJumpError if the tag is closed.
    Throw {
        tag: Var,
        value: Var,
        is_break: bool,
    },
    /// Follows a call that cannot return, such as the front end's own raises.
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Instr {
    pub dest: Option<Var>,
    pub op: Op,
    pub span: Span,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Literal {
    Nil,
    True,
    False,
    /// Marks a missing argument. User code never sees it.
    Undefined,
    /// Fits in 63 bits.
    Fixnum(i64),
    /// In hexadecimal, after an optional minus sign.
    Bignum(Box<str>),
    Float(f64),
    Symbol(Name),
    FrozenString(Text),
    Builtin(Builtin),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Text {
    pub bytes: Box<[u8]>,
    /// An index into `runtime/c/include/encodings.def`.
    pub encoding: u8,
}

impl Text {
    /// The form in which the core library's helpers take a list of Fixnums.
    pub fn of_fixnums(numbers: impl IntoIterator<Item = i64>) -> Text {
        let bytes = numbers.into_iter().flat_map(i64::to_le_bytes).collect();
        Text { bytes, encoding: crate::encodings::BINARY }
    }
}

#[derive(Clone, Debug)]
pub enum Op {
    Literal(Literal),
    Copy(Var),
    SelfValue,
    /// The block passed to this very body, as a Proc, or nil.
    BlockValue,
    /// The runtime's opaque lexical scope: cref, definee, visibility and method entry.
    Scope,
    /// Whether this block is running as a lambda or a method.
    IsLambda,
    /// What the caller passed as `Call::frame`, or nil.
    CallerFrame,
    NewCell(Var),
    CellGet(Var),
    CellSet {
        cell: Var,
        value: Var,
    },
    /// A Proc of `body` with this self and scope.
    Closure {
        body: BodyId,
        captures: Vec<Var>,
        is_lambda: bool,
    },
    NewString(Text),
    NewArray(Vec<Var>),
    /// A new String from parts that are all Strings.
    Concat(Vec<Var>),
    /// Reads the body's numbered run-once slot; undefined until it is set.
    OnceGet(u32),
    OnceSet(u32, Var),
    /// Gives nil if unset.
    IvarGet {
        object: Var,
        name: Name,
    },
    IvarSet {
        object: Var,
        name: Name,
        value: Var,
    },
    GlobalGet(Name),
    GlobalSet(Name, Var),
    /// `name` from this scope, or `base::name`.
    ConstGet {
        base: Option<Var>,
        name: Name,
    },
    ConstSet {
        base: Option<Var>,
        name: Name,
        value: Var,
    },
    /// Gives the method's name.
    Def {
        singleton: Option<Var>,
        name: Name,
        body: BodyId,
    },
    Alias {
        new: Name,
        old: Name,
    },
    Undef(Name),
    /// Opens a class or module, runs its body, and gives the body's value.
    Open {
        target: OpenTarget,
        body: BodyId,
    },
    Call(Box<Call>),
    Primitive(PrimitiveId, Vec<Var>),
}

#[derive(Clone, Debug)]
pub enum OpenTarget {
    Class { base: Option<Var>, name: Name, superclass: Option<Var> },
    Module { base: Option<Var>, name: Name },
    Singleton(Var),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub target: Target,
    /// For `Target::Proc`, the Proc.
    pub receiver: Var,
    pub args: Args,
    /// A Proc or nil; `to_proc` has been called.
    pub block: Option<Var>,
    /// A `$~` cell or a `Core::Frame`, for a callee that takes its caller's frame.
    pub frame: Option<Var>,
    /// The file that this call loads, if it is a `require` of a known path.
    pub loads: Option<FileId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Method {
        name: Name,
        style: CallStyle,
        sealed: bool,
    },
    /// The next method of the scope's name. Implicit arguments are spelled out.
    Super,
    /// Runs a Proc. Raises LocalJumpError for nil, so it is `yield` too.
    Proc,
    /// A method named by a Symbol. With `public`, visibility is checked.
    Named {
        name: Var,
        public: bool,
    },
    /// A callee (a method entry or a Proc), run with the receiver as self.
    Callee(Var),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum CallStyle {
    /// `a.b`: visibility is checked.
    Explicit,
    /// `b()` or `self.b`. Core code calls this way whatever the receiver, as CRuby's C does.
    Implicit,
    /// `b`, which might have been a variable.
    Variable,
}

#[derive(Clone, Debug, Default)]
pub struct Args {
    pub positional: Vec<Var>,
    pub spread: Spread,
    pub keywords: Keywords,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Spread {
    #[default]
    None,
    /// The elements of an Array follow the positional arguments.
    Array(Var),
    /// This body's forwarded arguments follow, keywords included.
    Forwarded,
}

#[derive(Clone, Debug, Default)]
pub enum Keywords {
    #[default]
    None,
    /// Distinct Symbols; at least one.
    Named(Vec<(Name, Var)>),
    /// A new Hash that the callee may keep. An empty one is not passed.
    Hash(Var),
}
