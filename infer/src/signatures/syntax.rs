//! Parses the types of RBS, and keeps of them what can predict a class.

use std::ops::Range;

use super::tokens::{Class, Token, tokens};

/// Types that nest more deeply than this are refused, so that parsing cannot run out of stack.
const MAX_DEPTH: usize = 100;

/// A type as it is written.
#[derive(Clone, Debug)]
pub enum Written {
    /// `untyped`, and whatever else does not name classes.
    Unknown,
    /// A class, module, interface or alias, with its arguments.
    Named(String, Vec<Written>),
    Union(Vec<Written>),
}

#[derive(Clone, Default)]
pub struct MethodType {
    /// The parameters before any rest parameter.
    pub leading: Vec<Written>,
    pub keywords: Vec<(String, Written)>,
    /// How many positional parameters are required. None for `(?)`.
    pub required: Option<usize>,
    pub result: Option<Written>,
}

pub struct SyntaxError {
    pub expected: String,
    pub range: Range<usize>,
}

pub type Parsed<T> = Result<T, SyntaxError>;

pub struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    /// The type variables that are in scope.
    pub variables: Vec<&'a str>,
}

fn core(name: &str) -> Written {
    Written::Named(format!("::{name}"), Vec::new())
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, range: Range<usize>) -> Self {
        Parser { tokens: tokens(text, range), next: 0, depth: 0, variables: Vec::new() }
    }

    pub fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.next += usize::from(token.class != Class::End);
        token
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let matches = self.peek(0).text == text;
        self.next += usize::from(matches);
        matches
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { self.fail(&format!("`{text}`")) }
    }

    pub fn fail<T>(&self, expected: &str) -> Parsed<T> {
        Err(SyntaxError { expected: expected.to_owned(), range: self.peek(0).range() })
    }

    pub fn word(&mut self) -> Parsed<&'a str> {
        match self.peek(0).class {
            Class::Word => Ok(self.advance().text.trim_matches('`')),
            _ => self.fail("a name"),
        }
    }

    /// Whether no space comes before the next token.
    pub fn is_adjacent(&self) -> bool {
        self.peek(0).class != Class::End && self.tokens[self.next - 1].end() == self.peek(0).start
    }

    /// `A::B`, or `::A`.
    pub fn path(&mut self) -> Parsed<String> {
        let mut path = String::from(if self.accept("::") { "::" } else { "" });
        path.push_str(self.word()?);
        while self.is_adjacent() && self.peek(1).class == Class::Word && self.accept("::") {
            path = format!("{path}::{}", self.word()?);
        }
        Ok(path)
    }

    /// Refuses to go below this depth, if it is the limit.
    pub fn descend(&self, depth: usize) -> Parsed<()> {
        if depth < MAX_DEPTH { Ok(()) } else { self.fail("less nesting") }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.descend(self.depth)?;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Items with commas between them, and then `closer`.
    fn list<T>(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(closer) {
            items.push(item(self)?);
            if self.peek(0).text != closer && !self.accept(",") {
                return self.fail(&format!("`,` or `{closer}`"));
            }
        }
        Ok(items)
    }

    pub fn written(&mut self) -> Parsed<Written> {
        let mut choices = vec![self.intersection()?];
        while self.accept("|") {
            choices.push(self.intersection()?);
        }
        Ok(Written::Union(choices))
    }

    fn intersection(&mut self) -> Parsed<Written> {
        let mut written = self.optional()?;
        while self.accept("&") {
            self.optional()?;
            written = Written::Unknown;
        }
        Ok(written)
    }

    fn optional(&mut self) -> Parsed<Written> {
        let written = self.nested(Self::simple)?;
        let is_optional = self.is_adjacent() && self.accept("?");
        Ok(if is_optional { Written::Union(vec![written, core("NilClass")]) } else { written })
    }

    fn simple(&mut self) -> Parsed<Written> {
        let token = self.peek(0);
        let written = match (token.class, token.text) {
            (Class::Integer, _) => core("Integer"),
            (Class::String, _) => core("String"),
            (_, "nil") => core("NilClass"),
            (_, "true") => core("TrueClass"),
            (_, "false") => core("FalseClass"),
            (_, "bool") => Written::Union(vec![core("TrueClass"), core("FalseClass")]),
            (_, "untyped" | "void" | "top" | "bot" | "self" | "instance" | "class") => {
                Written::Unknown
            }
            (_, name) if self.variables.contains(&name) => Written::Unknown,
            (Class::Punctuation, "::") | (Class::Word, _) => return self.named(),
            _ => return self.punctuated(),
        };
        self.advance();
        Ok(written)
    }

    pub fn named(&mut self) -> Parsed<Written> {
        let path = self.path()?;
        if path == "singleton" && self.accept("(") {
            self.list(")", Self::path)?;
            self.arguments()?;
            return Ok(Written::Unknown);
        }
        Ok(Written::Named(path, self.arguments()?))
    }

    fn arguments(&mut self) -> Parsed<Vec<Written>> {
        let has_arguments = self.is_adjacent() && self.accept("[");
        if has_arguments { self.list("]", Self::written) } else { Ok(Vec::new()) }
    }

    fn punctuated(&mut self) -> Parsed<Written> {
        if self.accept("(") {
            let inner = self.written()?;
            self.expect(")")?;
            Ok(inner)
        } else if self.accept("[") {
            let items = Written::Union(self.list("]", Self::written)?);
            Ok(Written::Named("::Array".to_owned(), vec![items]))
        } else if self.accept("{") {
            self.list("}", Self::record_field)?;
            Ok(core("Hash"))
        } else if self.accept("^") {
            self.function()?;
            Ok(Written::Unknown)
        } else if self.accept(":") {
            self.symbol_name();
            Ok(core("Symbol"))
        } else if self.peek(1).class == Class::Integer && (self.accept("-") || self.accept("+")) {
            self.simple()
        } else {
            self.fail("a type")
        }
    }

    fn symbol_name(&mut self) {
        let is_operator = self.advance().class == Class::Punctuation;
        let continues =
            |text: &str| ["!", "="].contains(&text) || (is_operator && "<>=~@]".contains(text));
        while self.is_adjacent() && continues(self.peek(0).text) {
            self.advance();
        }
    }

    fn record_field(&mut self) -> Parsed<Written> {
        self.accept("?");
        if self.keyword().is_none() {
            self.simple()?;
            self.expect("=>")?;
        }
        self.written()
    }

    /// Takes `name:`, if that comes next.
    fn keyword(&mut self) -> Option<String> {
        let size = if ["?", "!"].contains(&self.peek(1).text) { 2 } else { 1 };
        if self.peek(0).class != Class::Word || self.peek(size).text != ":" {
            return None;
        }
        let name: String = (0..size).map(|_| self.advance().text.trim_matches('`')).collect();
        self.advance();
        Some(name)
    }

    /// Brings `[T, unchecked out U < Bound = Default]` into scope, if that comes next.
    pub fn type_parameters(&mut self) -> Parsed<()> {
        if !self.accept("[") {
            return Ok(());
        }
        let names = self.list("]", |this| {
            while ["unchecked", "in", "out"].iter().any(|word| this.accept(word)) {}
            let name = this.word()?;
            while ["<", ">", "="].iter().any(|sign| this.accept(sign)) {
                this.written()?;
            }
            Ok(name)
        })?;
        self.variables.extend(names);
        Ok(())
    }

    /// Method types with `|` between them. `...` stands for others that are not known.
    pub fn overloads(&mut self) -> Parsed<Vec<MethodType>> {
        let mut overloads = Vec::new();
        while overloads.is_empty() || self.accept("|") {
            let outer_count = self.variables.len();
            self.type_parameters()?;
            overloads.push(if self.accept("...") {
                MethodType::default()
            } else {
                self.function()?
            });
            self.variables.truncate(outer_count);
        }
        Ok(overloads)
    }

    fn function(&mut self) -> Parsed<MethodType> {
        let mut method = self.parameters()?;
        if self.accept("[") {
            self.list("]", Self::record_field)?;
        }
        self.accept("?");
        if self.accept("{") {
            self.nested(Self::function)?;
            self.expect("}")?;
        }
        self.expect("->")?;
        method.result = Some(self.optional()?);
        Ok(method)
    }

    fn parameters(&mut self) -> Parsed<MethodType> {
        let mut method = MethodType { required: Some(0), ..MethodType::default() };
        if !self.accept("(") {
            return Ok(method);
        }
        if self.peek(1).text == ")" && self.accept("?") {
            self.advance();
            return Ok(MethodType::default());
        }
        let mut has_seen_rest = false;
        self.list(")", |this| {
            let is_optional = this.accept("?");
            let is_rest = this.accept("*") || this.accept("**");
            let (keyword, written) = (this.keyword(), this.written()?);
            if this.peek(0).class == Class::Word {
                this.advance();
            }
            has_seen_rest |= is_rest;
            let is_required = keyword.is_none() && !is_optional && !is_rest;
            method.required = method.required.map(|count| count + usize::from(is_required));
            match keyword {
                Some(name) => method.keywords.push((name, written)),
                None if !has_seen_rest => method.leading.push(written),
                None => {}
            }
            Ok(())
        })?;
        Ok(method)
    }
}
