//! Literals made of text: Strings, interpolated Symbols, commands and Regexps.

use ruby_prism::{InterpolatedStringNode, Node, NodeList, StringNode};

use super::Lowerer;
use crate::encodings;
use crate::hir::{Literal, Op, Text, Var};
use crate::syntax::match_node;

/// Regexp's option bits.
const IGNORE_CASE: i64 = 1;
const EXTENDED: i64 = 2;
const MULTILINE: i64 = 4;
const FIXED_ENCODING: i64 = 16;
const NO_ENCODING: i64 = 32;

enum Piece {
    Text(Text),
    String(Var),
}

struct RegexpFlags {
    options: i64,
    /// The encoding that a flag such as `/u` names.
    encoding: Option<&'static str>,
    is_once: bool,
}

/// Four kinds of node have these flags, and no trait in common.
macro_rules! regexp_flags {
    ($node:ident) => {{
        let encodings = [
            ($node.is_utf_8(), "UTF-8"),
            ($node.is_euc_jp(), "EUC-JP"),
            ($node.is_windows_31j(), "Windows-31J"),
        ];
        let encoding = encodings.into_iter().find_map(|(is_set, name)| is_set.then_some(name));
        let options = [
            ($node.is_ignore_case(), IGNORE_CASE),
            ($node.is_extended(), EXTENDED),
            ($node.is_multi_line(), MULTILINE),
            (encoding.is_some(), FIXED_ENCODING),
            ($node.is_ascii_8bit(), NO_ENCODING),
        ];
        let options = options.into_iter().filter_map(|(is_set, bit)| is_set.then_some(bit)).sum();
        RegexpFlags { options, encoding, is_once: $node.is_once() }
    }};
}

impl Lowerer<'_, '_> {
    pub(super) fn text_literal(&mut self, node: &Node) -> Option<Op> {
        Some(match_node!(node, {
            as_string_node(node) => string(self.string_text(&node), node.is_frozen()),
            as_interpolated_string_node(node) => self.interpolated_string(&node),
            as_source_file_node(node) => {
                self.program.files[self.source.file].names_itself = true;
                let path = self.source.path.as_bytes();
                string(Text { bytes: path.into(), encoding: encodings::UTF_8 }, node.is_frozen())
            },
            as_source_encoding_node(_) => {
                let empty = self.frozen_string(b"");
                self.sealed_call(empty, "encoding", &[])
            },
            as_interpolated_symbol_node(node) => {
                let text = self.interpolation(&node.parts(), self.source.encoding);
                self.sealed_call(text, "to_sym", &[])
            },
            as_symbol_node(node) => {
                let text = self.frozen_string(node.unescaped());
                self.sealed_call(text, "to_sym", &[])
            },
            as_x_string_node(node) => {
                let command = self.frozen_string(node.unescaped());
                self.run_command(command)
            },
            as_interpolated_x_string_node(node) => {
                let command = self.interpolation(&node.parts(), self.source.encoding);
                self.run_command(command)
            },
            as_regular_expression_node(node) => self.regexp(node.unescaped(), &regexp_flags!(node)),
            as_interpolated_regular_expression_node(node) => {
                self.interpolated_regexp(&node.parts(), &regexp_flags!(node))
            },
            as_match_last_line_node(node) => {
                let regexp = self.regexp(node.unescaped(), &regexp_flags!(node));
                self.match_last_line(regexp)
            },
            as_interpolated_match_last_line_node(node) => {
                let regexp = self.interpolated_regexp(&node.parts(), &regexp_flags!(node));
                self.match_last_line(regexp)
            },
            _ => return None,
        }))
    }

    pub(super) fn string_text(&self, node: &StringNode) -> Text {
        self.text_in(node, self.source.encoding)
    }

    fn text_in(&self, node: &StringNode, mut encoding: u8) -> Text {
        let bytes = node.unescaped();
        if node.is_forced_utf8_encoding() {
            encoding = encodings::UTF_8;
        } else if encoding == encodings::US_ASCII && !bytes.is_ascii() {
            encoding = encodings::BINARY;
        }
        Text { bytes: bytes.into(), encoding }
    }

    pub(super) fn frozen_string(&mut self, bytes: &[u8]) -> Var {
        let text = Text { bytes: bytes.into(), encoding: self.source.encoding };
        self.body.literal(Literal::FrozenString(text))
    }

    /// Evaluates a key or a pattern, for which a String literal need not be new.
    pub(super) fn read_only_value(&mut self, node: &Node) -> Var {
        match node.as_string_node() {
            Some(string) => self.body.literal(Literal::FrozenString(self.string_text(&string))),
            None => self.value(node),
        }
    }

    fn run_command(&mut self, command: Var) -> Op {
        let receiver = self.self_value();
        Op::Copy(self.send(receiver, "`", &[command]))
    }

    fn interpolated_string(&mut self, node: &InterpolatedStringNode) -> Op {
        self.concatenation(&node.parts(), self.source.encoding, node.is_frozen())
    }

    fn interpolation(&mut self, parts: &NodeList, encoding: u8) -> Var {
        let string = self.concatenation(parts, encoding, false);
        self.body.emit(string)
    }

    fn concatenation(&mut self, parts: &NodeList, encoding: u8, is_frozen: bool) -> Op {
        // The first piece gives the result its encoding.
        let mut pieces = vec![Piece::Text(Text { bytes: Box::default(), encoding })];
        self.collect_pieces(parts, encoding, &mut pieces);
        if let [Piece::Text(text)] = pieces.as_slice() {
            return string(text.clone(), is_frozen);
        }
        let strings = pieces.into_iter().map(|piece| match piece {
            Piece::Text(text) => self.body.literal(Literal::FrozenString(text)),
            Piece::String(var) => var,
        });
        Op::Concat(strings.collect())
    }

    fn collect_pieces(&mut self, parts: &NodeList, encoding: u8, pieces: &mut Vec<Piece>) {
        let mut parts = parts.iter().peekable();
        while let Some(part) = parts.next() {
            if let Some(first) = part.as_string_node() {
                let following = std::iter::from_fn(|| {
                    parts.next_if(|part| part.as_string_node().is_some())?.as_string_node()
                });
                let mut run = match pieces.pop_if(|last| matches!(last, Piece::Text(_))) {
                    Some(Piece::Text(text)) => vec![text],
                    _ => Vec::new(),
                };
                run.extend(
                    [first].into_iter().chain(following).map(|s| self.text_in(&s, encoding)),
                );
                pieces.push(Piece::Text(join(&run, encoding)));
            } else if let Some(nested) = part.as_interpolated_string_node() {
                self.collect_pieces(&nested.parts(), encoding, pieces);
            } else {
                let value = self.value(&part);
                pieces.push(Piece::String(self.convert_to_string(value)));
            }
        }
    }

    fn convert_to_string(&mut self, value: Var) -> Var {
        if self.is_core {
            // Most of the core's interpolation is in error messages, where size matters more.
            return self.helper("as_string", &[value]);
        }
        let (string, done) = (self.body.emit(Op::Copy(value)), self.body.new_block());
        let is_string = self.primitive("is_string", &[string]);
        self.body.jump_if(is_string, done);
        let converted = self.send(value, "to_s", &[]);
        self.body.assign(string, Op::Copy(converted));
        let is_string = self.primitive("is_string", &[string]);
        self.body.jump_if(is_string, done);
        let description = self.helper_op("any_to_s", &[value]);
        self.body.assign(string, description);
        self.body.continue_in(done);
        string
    }

    fn regexp_encoding(&mut self, flags: &RegexpFlags) -> u8 {
        match flags.encoding {
            Some(name) => encodings::find(name).unwrap_or_else(|| {
                self.complain(format!("the encoding {name} is not supported"));
                encodings::BINARY
            }),
            None if flags.options & NO_ENCODING != 0 => encodings::BINARY,
            None => self.source.encoding,
        }
    }

    fn regexp(&mut self, source: &[u8], flags: &RegexpFlags) -> Op {
        let text = Text { bytes: source.into(), encoding: self.regexp_encoding(flags) };
        self.once(|this| {
            let source = this.body.literal(Literal::FrozenString(text));
            this.new_regexp(source, flags)
        })
    }

    fn interpolated_regexp(&mut self, parts: &NodeList, flags: &RegexpFlags) -> Op {
        let encoding = self.regexp_encoding(flags);
        let build = |this: &mut Self| {
            let source = match this.concatenation(parts, encoding, false) {
                Op::Concat(pieces) if flags.encoding.is_none() && !this.is_core => {
                    let args = [
                        this.body.emit(Op::Concat(pieces.clone())),
                        this.body.emit(Op::NewArray(pieces)),
                    ];
                    this.helper("regexp_source", &args)
                }
                whole => this.body.emit(whole),
            };
            this.new_regexp(source, flags)
        };
        if flags.is_once { self.once(build) } else { build(self) }
    }

    fn new_regexp(&mut self, source: Var, flags: &RegexpFlags) -> Op {
        let options = self.body.integer(flags.options);
        self.helper_op("regexp_literal", &[source, options])
    }
}

fn string(text: Text, is_frozen: bool) -> Op {
    if is_frozen { Op::Literal(Literal::FrozenString(text)) } else { Op::NewString(text) }
}

/// Joins adjacent literals. An escape in one of them may have changed its encoding.
fn join(texts: &[Text], usual: u8) -> Text {
    let encoding = texts.iter().map(|text| text.encoding).find(|&encoding| encoding != usual);
    let bytes = texts.iter().flat_map(|text| text.bytes.iter().copied()).collect();
    Text { bytes, encoding: encoding.unwrap_or(usual) }
}
