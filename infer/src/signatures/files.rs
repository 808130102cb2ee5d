//! Reads the declarations of an RBS file.

use std::ops::Range;

use super::syntax::{MethodType, Parsed, Parser, SyntaxError, Written};
use super::tokens::Class;

/// Something that a file declares, and the modules around it, as written and outermost first.
pub struct Declaration {
    pub nesting: Vec<String>,
    pub name: String,
    pub is_singleton: bool,
    pub subject: Subject,
    pub range: Range<usize>,
}

pub enum Subject {
    Method(Vec<MethodType>),
    Variable(Written),
    Alias(Written),
}

struct Reader<'a> {
    parser: Parser<'a>,
    nesting: Vec<String>,
    found: Vec<Declaration>,
}

/// What the text declares before its first error, and that error.
pub fn read(text: &str) -> (Vec<Declaration>, Option<SyntaxError>) {
    let parser = Parser::new(text, 0..text.len());
    let mut reader = Reader { parser, nesting: Vec::new(), found: Vec::new() };
    let error = reader.members_until("").err();
    (reader.found, error)
}

impl Reader<'_> {
    fn members_until(&mut self, closer: &str) -> Parsed<()> {
        while self.parser.peek(0).text != closer {
            self.member()?;
        }
        self.parser.advance();
        Ok(())
    }

    fn member(&mut self) -> Parsed<()> {
        let first = self.parser.peek(0);
        let member: fn(&mut Self) -> Parsed<()> = match first.text {
            "class" | "module" | "interface" => Self::module,
            "def" => Self::method,
            "attr_reader" | "attr_writer" | "attr_accessor" => Self::attribute,
            "type" => Self::type_alias,
            "include" | "extend" | "prepend" => |this| this.parser.named().map(drop),
            "alias" => Self::method_alias,
            "use" => Self::use_directive,
            "public" | "private" => |_| Ok(()),
            _ if first.class == Class::End => return self.parser.fail("`end`"),
            _ => return self.typed_name(),
        };
        self.parser.advance();
        member(self)
    }

    fn declare(&mut self, name: &str, is_singleton: bool, subject: Subject, range: Range<usize>) {
        let (nesting, name) = (self.nesting.clone(), name.to_owned());
        self.found.push(Declaration { nesting, name, is_singleton, subject, range });
    }

    fn module(&mut self) -> Parsed<()> {
        let path = self.parser.path()?;
        if self.parser.accept("=") {
            return self.parser.path().map(drop);
        }
        let outer_variables = std::mem::take(&mut self.parser.variables);
        self.parser.type_parameters()?;
        while ["<", ":", ","].iter().any(|sign| self.parser.accept(sign)) {
            self.parser.named()?;
        }
        self.parser.descend(self.nesting.len())?;
        self.nesting.push(path);
        self.members_until("end")?;
        self.nesting.pop();
        self.parser.variables = outer_variables;
        Ok(())
    }

    /// Takes `self.` or `self?.`, and says whether the singleton and the instances are meant.
    fn receivers(&mut self) -> &'static [bool] {
        let (size, receivers): (usize, &[bool]) =
            match [0, 1, 2].map(|at| self.parser.peek(at).text) {
                ["self", ".", _] => (2, &[true]),
                ["self", "?", "."] => (3, &[true, false]),
                _ => (0, &[false]),
            };
        for _ in 0..size {
            self.parser.advance();
        }
        receivers
    }

    /// A name may be an operator, of several tokens.
    fn method_name(&mut self) -> (String, Range<usize>) {
        let first = self.parser.advance();
        let mut name = first.text.to_owned();
        while self.parser.is_adjacent() && self.parser.peek(0).text != ":" {
            name.push_str(self.parser.advance().text);
        }
        let range = first.start..first.start + name.len();
        (name.trim_matches('`').to_owned(), range)
    }

    fn method(&mut self) -> Parsed<()> {
        let (receivers, (name, range)) = (self.receivers(), self.method_name());
        self.parser.expect(":")?;
        let overloads = self.parser.overloads()?;
        for &is_singleton in receivers {
            self.declare(&name, is_singleton, Subject::Method(overloads.clone()), range.clone());
        }
        Ok(())
    }

    fn method_alias(&mut self) -> Parsed<()> {
        self.method_name();
        self.method_name();
        Ok(())
    }

    fn attribute(&mut self) -> Parsed<()> {
        let is_singleton = self.receivers()[0];
        let range = self.parser.peek(0).range();
        let mut variable = Some(format!("@{}", self.parser.word()?));
        self.parser.accept("?");
        if self.parser.accept("(") {
            variable = self.parser.word().ok().map(str::to_owned);
            self.parser.expect(")")?;
        }
        self.parser.expect(":")?;
        let written = self.parser.written()?;
        if let Some(variable) = variable {
            self.declare(&variable, is_singleton, Subject::Variable(written), range);
        }
        Ok(())
    }

    fn type_alias(&mut self) -> Parsed<()> {
        let (range, outer_count) = (self.parser.peek(0).range(), self.parser.variables.len());
        let name = self.parser.path()?;
        self.parser.type_parameters()?;
        self.parser.expect("=")?;
        let written = self.parser.written()?;
        self.parser.variables.truncate(outer_count);
        self.declare(&name, false, Subject::Alias(written), range);
        Ok(())
    }

    /// The names that it brings in stay unknown.
    fn use_directive(&mut self) -> Parsed<()> {
        self.parser.path()?;
        if self.parser.accept("::") || self.parser.accept("as") {
            self.parser.advance();
        }
        if self.parser.accept(",") { self.use_directive() } else { Ok(()) }
    }

    /// A constant or a variable, and its type.
    fn typed_name(&mut self) -> Parsed<()> {
        let is_singleton = self.receivers()[0];
        let range = self.parser.peek(0).range();
        let name = self.parser.path()?;
        self.parser.expect(":")?;
        let written = self.parser.written()?;
        if name.starts_with('@') && !name.starts_with("@@") {
            self.declare(&name, is_singleton, Subject::Variable(written), range);
        }
        Ok(())
    }
}
