//! What core methods declare that they do to classes, and other facts about them.

use spinel_frontend::hir::BodyId;
use spinel_frontend::program::Program;

use super::Method;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Include,
    Prepend,
    Extend,
    Attribute {
        reader: bool,
        writer: bool,
    },
    Visibility {
        public: bool,
    },
    ModuleFunction,
    ClassVisibility,
    AliasMethod,
    DefineMethod,
    RemoveMethod,
    ChangeConstant,
    Evaluate,
    NewClass,
    NewModule,
    NewRecord {
        mutable: bool,
    },
    Identity,
    /// An operator of Integer's whose receiver, if nothing is predicted, is most often a Fixnum.
    FixnumOperator,
    /// A method that lets other code interrupt the program, or a class whose name suggests that.
    Interrupts,
    /// A method of such a class that only asks about it.
    Inquiry,
    /// A slow path, which is neither analysed nor inlined.
    Rare,
}

impl Role {
    pub fn of_method(program: &Program, method: Method) -> Option<Role> {
        Role::of_body(program, method.code.body()?)
    }

    pub fn of_body(program: &Program, body: BodyId) -> Option<Role> {
        Some(match program.names.bytes(program.bodies[body].declares?) {
            b"include" => Role::Include,
            b"prepend" => Role::Prepend,
            b"extend" => Role::Extend,
            b"attr_reader" => Role::Attribute { reader: true, writer: false },
            b"attr_writer" => Role::Attribute { reader: false, writer: true },
            b"attr_accessor" => Role::Attribute { reader: true, writer: true },
            b"public" => Role::Visibility { public: true },
            b"private" | b"protected" => Role::Visibility { public: false },
            b"module_function" => Role::ModuleFunction,
            b"class_visibility" => Role::ClassVisibility,
            b"alias_method" => Role::AliasMethod,
            b"define_method" => Role::DefineMethod,
            b"remove_method" => Role::RemoveMethod,
            b"const_set" | b"remove_const" => Role::ChangeConstant,
            b"evaluate" => Role::Evaluate,
            b"new_class" => Role::NewClass,
            b"new_module" => Role::NewModule,
            b"new_struct" => Role::NewRecord { mutable: true },
            b"new_data" => Role::NewRecord { mutable: false },
            b"fixnum_operator" => Role::FixnumOperator,
            b"interrupts" => Role::Interrupts,
            b"inquiry" => Role::Inquiry,
            b"rare" => Role::Rare,
            b"identity" => Role::Identity,
            _ => return None,
        })
    }

    pub fn changes_classes(self) -> bool {
        !self.creates() && !self.is_hint() && self != Role::Rare
    }

    /// Whether the method is analysed like one that declares nothing.
    pub fn is_hint(self) -> bool {
        matches!(self, Role::Identity | Role::FixnumOperator | Role::Interrupts | Role::Inquiry)
    }

    /// Whether the method makes a new class or module, and so changes none that exists.
    pub fn creates(self) -> bool {
        matches!(self, Role::NewClass | Role::NewModule | Role::NewRecord { .. })
    }
}
