//! Places that can be read and assigned, and the assignment operators.

use ruby_prism::{ArgumentsNode, BlockArgumentNode, ConstantId, Node};

use super::calls::call_style;
use super::variables::Variable;
use super::{Dest, Lowerer, positional};
use crate::builtins::Builtin;
use crate::hir::{Args, CallStyle, Literal, Op, Spread, Var};
use crate::names::Name;
use crate::scopes::LocalId;
use crate::syntax::{argument_list, match_node};

/// Something assignable, with its operands already evaluated.
pub enum Place {
    Local(LocalId),
    Instance(Name),
    Class(Name),
    Global(Name),
    Constant {
        base: Option<Var>,
        name: Name,
    },
    /// An attribute or an index.
    Accessor(Accessor),
}

pub struct Accessor {
    receiver: Var,
    reader: Name,
    writer: Name,
    style: CallStyle,
    is_safe: bool,
    args: Args,
    block: Option<Var>,
}

/// How an assignment combines its value with the old one.
enum Update<'pr> {
    Replace,
    And,
    Or,
    Operator(ConstantId<'pr>),
}

/// Prism has a kind of node for each kind of place and of update.
macro_rules! match_updates {
    ($this:ident, $any:ident, |$node:ident| $place:expr,
     $($replace:ident)?; $and:ident, $or:ident, $operator:ident) => {
        $(match_updates!(@one $this, $any.$replace(), $node, $place, Update::Replace);)?
        match_updates!(@one $this, $any.$and(), $node, $place, Update::And);
        match_updates!(@one $this, $any.$or(), $node, $place, Update::Or);
        match_updates!(
            @one $this, $any.$operator(), $node, $place, Update::Operator($node.binary_operator())
        );
    };
    (@one $this:ident, $cast:expr, $node:ident, $place:expr, $update:expr) => {
        if let Some($node) = $cast {
            let place = $place;
            return Some($this.update(&place, $update, &$node.value()));
        }
    };
}

impl Lowerer<'_, '_> {
    pub(super) fn variable_read(&mut self, node: &Node) -> Option<Op> {
        let place = match_node!(node, {
            as_instance_variable_read_node(node) => self.instance_place(node.name()),
            as_constant_read_node(node) => self.constant_place(node.name()),
            as_constant_path_node(node) => self.path_place(node.parent(), node.name()),
            as_global_variable_read_node(node) => Place::Global(self.name(node.name())),
            as_class_variable_read_node(node) => Place::Class(self.name(node.name())),
            _ => return None,
        });
        Some(self.read(&place))
    }

    pub(super) fn assignment(&mut self, any: &Node) -> Option<Op> {
        match_updates!(self, any, |node| Place::Local(self.local(node.name().as_slice())),
            as_local_variable_write_node; as_local_variable_and_write_node,
            as_local_variable_or_write_node, as_local_variable_operator_write_node);
        match_updates!(self, any, |node| self.instance_place(node.name()),
            as_instance_variable_write_node; as_instance_variable_and_write_node,
            as_instance_variable_or_write_node, as_instance_variable_operator_write_node);
        match_updates!(self, any, |node| Place::Class(self.name(node.name())),
            as_class_variable_write_node; as_class_variable_and_write_node,
            as_class_variable_or_write_node, as_class_variable_operator_write_node);
        match_updates!(self, any, |node| Place::Global(self.name(node.name())),
            as_global_variable_write_node; as_global_variable_and_write_node,
            as_global_variable_or_write_node, as_global_variable_operator_write_node);
        match_updates!(self, any, |node| self.constant_place(node.name()),
            as_constant_write_node; as_constant_and_write_node,
            as_constant_or_write_node, as_constant_operator_write_node);
        match_updates!(self, any,
            |node| self.path_place(node.target().parent(), node.target().name()),
            as_constant_path_write_node; as_constant_path_and_write_node,
            as_constant_path_or_write_node, as_constant_path_operator_write_node);
        match_updates!(self, any,
            |node| self.attribute_place(
                node.receiver(), node.read_name(), node.write_name(), node.is_safe_navigation()),
            ; as_call_and_write_node, as_call_or_write_node, as_call_operator_write_node);
        match_updates!(self, any,
            |node| self.index_place(node.receiver(), node.arguments(), node.block()),
            ; as_index_and_write_node, as_index_or_write_node, as_index_operator_write_node);
        None
    }

    /// The place that a target in a multiple assignment, a pattern, `rescue` or `for` names.
    pub(super) fn target_place(&mut self, node: &Node) -> Option<Place> {
        let mut place = match_node!(node, {
            as_local_variable_target_node(node) => Place::Local(self.local(node.name().as_slice())),
            as_required_parameter_node(node) => Place::Local(self.local(node.name().as_slice())),
            as_instance_variable_target_node(node) => self.instance_place(node.name()),
            as_class_variable_target_node(node) => Place::Class(self.name(node.name())),
            as_global_variable_target_node(node) => Place::Global(self.name(node.name())),
            as_constant_target_node(node) => self.constant_place(node.name()),
            as_constant_path_target_node(node) => self.path_place(node.parent(), node.name()),
            as_call_target_node(node) => self.attribute_place(
                Some(node.receiver()), node.name(), node.name(), node.is_safe_navigation()),
            as_index_target_node(node) => {
                self.index_place(Some(node.receiver()), node.arguments(), node.block())
            },
            _ => return None,
        });
        // An earlier target may assign a local that this one has read.
        match &mut place {
            Place::Constant { base: Some(base), .. } => *base = self.body.snapshot(*base),
            Place::Accessor(Accessor { receiver, args, .. }) => {
                for operand in args.positional.iter_mut().chain([receiver]) {
                    *operand = self.body.snapshot(*operand);
                }
            }
            _ => {}
        }
        Some(place)
    }

    pub(super) fn instance_name(&mut self, name: ConstantId) -> Name {
        let text = name.as_slice();
        self.intern(if self.is_core { &text[1..] } else { text })
    }

    fn instance_place(&mut self, name: ConstantId) -> Place {
        Place::Instance(self.instance_name(name))
    }

    fn constant_place(&mut self, name: ConstantId) -> Place {
        self.note_constant(name.as_slice());
        Place::Constant { base: None, name: self.name(name) }
    }

    fn path_place(&mut self, parent: Option<Node>, name: Option<ConstantId>) -> Place {
        let name = name.map_or(&[][..], |name| name.as_slice());
        self.note_constant(name);
        Place::Constant { base: Some(self.constant_base(parent)), name: self.intern(name) }
    }

    fn note_constant(&mut self, name: &[u8]) {
        self.program.mentions_toplevel_binding |= !self.is_core && name == b"TOPLEVEL_BINDING";
        self.find_implied_feature(name);
    }

    /// The value before a `::`.
    pub(super) fn constant_base(&mut self, parent: Option<Node>) -> Var {
        match parent {
            Some(parent) => self.value(&parent),
            None => self.body.literal(Literal::Builtin(Builtin::Object)),
        }
    }

    fn accessor(&mut self, receiver: Option<Node>, reader: &[u8], writer: &[u8]) -> Accessor {
        Accessor {
            receiver: match &receiver {
                Some(receiver) => self.value(receiver),
                None => self.variable(Variable::SelfValue),
            },
            reader: self.intern(reader),
            writer: self.intern(writer),
            style: call_style(receiver),
            is_safe: false,
            args: Args::default(),
            block: None,
        }
    }

    fn attribute_place(
        &mut self,
        receiver: Option<Node>,
        reader: ConstantId,
        writer: ConstantId,
        is_safe: bool,
    ) -> Place {
        let accessor = self.accessor(receiver, reader.as_slice(), writer.as_slice());
        Place::Accessor(Accessor { is_safe, ..accessor })
    }

    fn index_place(
        &mut self,
        receiver: Option<Node>,
        arguments: Option<ArgumentsNode>,
        block: Option<BlockArgumentNode>,
    ) -> Place {
        let mut accessor = self.accessor(receiver, b"[]", b"[]=");
        accessor.args = self.arguments(&argument_list(arguments));
        if let Spread::Array(spread) = &mut accessor.args.spread {
            *spread = self.copy_array(*spread);
        }
        accessor.block = block.map(|block| self.block_argument(&block));
        Place::Accessor(accessor)
    }

    fn original_global(&self, name: Name) -> &[u8] {
        self.program.match_aliases.original(self.program.names.bytes(name))
    }

    fn read(&mut self, place: &Place) -> Op {
        match *place {
            Place::Local(local) => self.read_local(local),
            Place::Instance(name) => Op::IvarGet { object: self.self_value(), name },
            Place::Class(name) => self.scoped_primitive("class_variable_read", name, None),
            Place::Global(name) => match self.original_global(name) {
                &[b'$', sign @ (b'&' | b'`' | b'\'' | b'+')] => self.back_reference(&[b'$', sign]),
                b"$~" => self.frame_helper("last_match", None),
                b"$_" => self.frame_helper("last_line", None),
                b"$!" => self.primitive_op("current_error", &[]),
                _ => Op::GlobalGet(name),
            },
            Place::Constant { base: None, name } if self.source.has_unknown_nesting => {
                self.scoped_primitive("constant_in_scope", name, None)
            }
            Place::Constant { base, name } => {
                match Builtin::named(self.program.names.bytes(name)) {
                    Some(builtin) if self.is_core && base.is_none() => {
                        Op::Literal(Literal::Builtin(builtin))
                    }
                    _ => Op::ConstGet { base, name },
                }
            }
            Place::Accessor(ref accessor) => {
                self.accessor_call(accessor, accessor.reader, accessor.args.clone())
            }
        }
    }

    pub(super) fn write(&mut self, place: &Place, value: Var) {
        let op = match *place {
            Place::Local(local) => Op::Copy(self.write_local(local, Op::Copy(value))),
            Place::Instance(name) => Op::IvarSet { object: self.self_value(), name, value },
            Place::Class(name) => self.scoped_primitive("class_variable_write", name, Some(value)),
            Place::Global(name) => match self.original_global(name) {
                b"$~" if self.is_core => self.frame_helper("set_last_match", Some(value)),
                b"$~" => self.frame_helper("assign_last_match", Some(value)),
                b"$_" => self.frame_helper("set_last_line", Some(value)),
                _ => Op::GlobalSet(name, value),
            },
            Place::Constant { base, name } => Op::ConstSet { base, name, value },
            Place::Accessor(ref accessor) => {
                let mut args = accessor.args.clone();
                self.append_argument(&mut args, value);
                self.accessor_call(accessor, accessor.writer, args)
            }
        };
        self.body.perform(op);
    }

    /// A primitive that takes the lexical scope and a name.
    pub(super) fn scoped_primitive(
        &mut self,
        primitive: &str,
        name: Name,
        last: Option<Var>,
    ) -> Op {
        let mut args = vec![self.body.emit(Op::Scope), self.symbol(name)];
        args.extend(last);
        self.primitive_op(primitive, &args)
    }

    fn accessor_call(&mut self, accessor: &Accessor, name: Name, args: Args) -> Op {
        let mut call = self.method_call(accessor.receiver, name, accessor.style, args);
        call.block = accessor.block;
        Op::Call(Box::new(call))
    }

    /// Runs `lower` unless the place is behind a `&.` on nil.
    pub(super) fn if_reachable(
        &mut self,
        place: &Place,
        lower: impl FnOnce(&mut Self) -> Op,
    ) -> Op {
        match place {
            Place::Accessor(accessor) => {
                self.unless_nil(accessor.receiver, accessor.is_safe, lower)
            }
            _ => lower(self),
        }
    }

    fn update(&mut self, place: &Place, update: Update, value: &Node) -> Op {
        self.if_reachable(place, |this| {
            Op::Copy(match update {
                Update::Replace => this.replace(place, value),
                Update::And => this.replace_if(place, true, value),
                Update::Or => this.replace_if(place, false, value),
                Update::Operator(operator) => this.combine(place, operator, value),
            })
        })
    }

    fn replace(&mut self, place: &Place, value: &Node) -> Var {
        self.note_possible_path(place, value);
        if let Place::Local(local) = *place {
            return self.assign_local(local, value);
        }
        let value = self.value(value);
        self.write(place, value);
        value
    }

    pub(super) fn assign_local(&mut self, local: LocalId, value: &Node) -> Var {
        if self.scopes.locals[local].is_cell {
            let value = self.value(value);
            return self.write_local(local, Op::Copy(value));
        }
        let var = self.variable(Variable::Local(local));
        self.deliver(value, Dest::Into(var));
        var
    }

    /// Assigns if the truth of the old value is `truth`.
    fn replace_if(&mut self, place: &Place, truth: bool, value: &Node) -> Var {
        let [assign, done] = self.body.new_blocks();
        if !truth && let Some(is_defined) = self.test_before_reading(place) {
            self.body.jump_unless(is_defined, assign);
        }
        let result = match self.read(place) {
            Op::Copy(local) => local,
            old => self.body.emit(old),
        };
        let (then, otherwise) = if truth { (assign, done) } else { (done, assign) };
        self.body.branch(result, then, otherwise);

        self.body.start(assign);
        let new = self.replace(place, value);
        self.body.assign(result, Op::Copy(new));
        self.body.continue_in(done);
        result
    }

    /// Whether the place is defined, if reading it raises when it is not.
    fn test_before_reading(&mut self, place: &Place) -> Option<Var> {
        match *place {
            Place::Class(name) => {
                let test = self.scoped_primitive("is_class_variable_defined", name, None);
                Some(self.body.emit(test))
            }
            Place::Constant { base, name } => Some(self.is_constant_defined(base, name)),
            _ => None,
        }
    }

    fn combine(&mut self, place: &Place, operator: ConstantId, operand: &Node) -> Var {
        let old = self.read(place);
        let old = self.body.operand(old);
        let (operand, operator) = (self.value(operand), self.name(operator));
        let call = self.method_call(old, operator, CallStyle::Explicit, positional(&[operand]));
        let new = Op::Call(Box::new(call));
        if let Place::Local(local) = *place {
            return self.write_local(local, new);
        }
        let new = self.body.emit(new);
        self.write(place, new);
        new
    }
}
