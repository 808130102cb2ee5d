//! Ties what signatures name to the program's classes, methods and variables.

use std::path::Path;

use rustc_hash::FxHashMap;
use spinel_frontend::builtins::Builtin;
use spinel_frontend::hir::{BodyId, BodyKind};
use spinel_frontend::program::{File, Program};

use super::files::{self, Declaration, Subject};
use super::syntax::{MethodType, Parsed, Parser, SyntaxError, Written};
use super::{
    Choice, Declared, MethodSignature, Place, Signatures, Source, VariableSignature, inline,
};
use crate::world::{ClassId, ConstantValue, World};

/// How many aliases one type may expand. This ends those that refer to themselves.
const MAX_EXPANSIONS: usize = 16;

const OBJECT: ClassId = ClassId::of(Builtin::Object);

struct Resolver<'a> {
    program: &'a Program,
    world: &'a World,
    /// By the module that each is declared in and its name, with the nesting of its text.
    aliases: FxHashMap<(ClassId, String), (Vec<ClassId>, Written)>,
    out: Signatures,
}

impl Signatures {
    /// Reads these RBS files, and the comments of the application's own Ruby, which prevail.
    pub fn read(program: &Program, world: &World, rbs_files: Vec<Source>) -> Signatures {
        let out = Signatures::default();
        let mut resolver = Resolver { program, world, aliases: FxHashMap::default(), out };
        resolver.read_files(rbs_files);
        let is_installed = |file: &File| {
            program
                .library_folders
                .iter()
                .any(|folder| Path::new(&file.real_path).starts_with(folder))
        };
        for file in
            program.files.values().filter(|file| !file.has_core_dialect() && !is_installed(file))
        {
            resolver.read_comments(file);
        }
        resolver.out
    }
}

impl Resolver<'_> {
    fn read_files(&mut self, sources: Vec<Source>) {
        let mut members = Vec::new();
        for (index, source) in sources.iter().enumerate() {
            let (declarations, error) = files::read(&source.text);
            self.out.flaws.extend(error.map(|error| syntax_flaw(index, error)));
            for declaration in declarations {
                let Some(nesting) = self.nesting(&declaration.nesting) else { continue };
                if let Subject::Alias(written) = declaration.subject {
                    let owner = nesting.first().copied().unwrap_or(OBJECT);
                    self.aliases.insert((owner, declaration.name), (nesting, written));
                } else {
                    members.push((index, nesting, declaration));
                }
            }
        }
        self.out.sources = sources;
        for (source, nesting, declaration) in members {
            self.add_member(source, &nesting, declaration);
        }
    }

    /// Signatures of what the program does not have are passed over.
    fn add_member(
        &mut self,
        source: usize,
        nesting: &[ClassId],
        member: Declaration,
    ) -> Option<()> {
        let module = *nesting.first()?;
        let owner = if member.is_singleton { self.world.singleton_of(module)? } else { module };
        let place = Place(source, member.range);
        match member.subject {
            Subject::Method(overloads) => {
                let method = self.world.lookup(owner, self.program.names.find(&member.name)?)?;
                let body = method.code.body().filter(|_| method.owner == owner)?;
                if !self.program.files[self.program.bodies[body].file].has_core_dialect() {
                    self.add_method(body, &overloads, nesting, place);
                }
            }
            Subject::Variable(written) => {
                self.add_variable(owner, &member.name, &written, nesting, place)
            }
            Subject::Alias(_) => {}
        }
        Some(())
    }

    fn read_comments(&mut self, file: &File) {
        // Bytes that are not UTF-8 become as many others, so that offsets hold.
        let chunks = file.source.utf8_chunks();
        let text: String = chunks
            .map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()))
            .collect();
        if !inline::has_any(&text) {
            return;
        }
        let source = self.out.sources.len();
        for body in file.bodies.clone().map(BodyId) {
            if let Err(error) = self.read_method_comments(source, &text, body) {
                self.out.flaws.push(syntax_flaw(source, error));
            }
            self.read_variable_comments(source, &text, body);
        }
        self.out.sources.push(Source { path: file.path.clone(), text });
    }

    fn read_method_comments(&mut self, source: usize, text: &str, id: BodyId) -> Parsed<()> {
        let body = &self.program.bodies[id];
        if body.kind != BodyKind::Method {
            return Ok(());
        }
        let (mut ranges, mut overloads) =
            (inline::above(text, body.span.start as usize), Vec::new());
        for range in &ranges {
            overloads.extend(Parser::new(text, range.clone()).overloads()?);
        }
        if let Some(range) = inline::result_of(text, body).filter(|_| ranges.is_empty()) {
            let result = Some(Parser::new(text, range.clone()).written()?);
            overloads.push(MethodType { result, ..MethodType::default() });
            ranges.push(range);
        }
        if let Some(range) = ranges.pop() {
            let nesting = self.world.nesting(self.program, id).unwrap_or_default();
            self.add_method(id, &overloads, nesting, Place(source, range));
        }
        Ok(())
    }

    fn read_variable_comments(&mut self, source: usize, text: &str, id: BodyId) {
        let (program, world) = (self.program, self.world);
        let nesting = world.nesting(program, id).unwrap_or_default();
        let Some(owner) = world.home(program, id).or(nesting.first().copied()) else { return };
        for block in program.bodies[id].blocks.values() {
            for instr in &block.instrs {
                let Some(range) = inline::after(text, instr.span.end as usize) else { continue };
                let Ok(written) = Parser::new(text, range.clone()).written() else { continue };
                for name in inline::variables_of(program, world, block, instr) {
                    self.add_variable(
                        owner,
                        &name,
                        &written,
                        nesting,
                        Place(source, range.clone()),
                    );
                }
            }
        }
    }

    fn add_method(
        &mut self,
        id: BodyId,
        overloads: &[MethodType],
        nesting: &[ClassId],
        place: Place,
    ) {
        let params = &self.program.bodies[id].params;
        let over_all = |pick: &dyn Fn(&MethodType) -> Option<Written>| {
            let is_open = overloads.iter().any(|method| method.required.is_none());
            let choices: Vec<Written> = overloads.iter().filter_map(pick).collect();
            let is_told = !choices.is_empty() && (!is_open || choices.len() == overloads.len());
            self.resolve(&Written::Union(choices), nesting).filter(|_| is_told)
        };
        // Which parameter gets an argument is not fixed if required ones follow optional ones.
        let optional = if params.post.is_empty() { &params.optional[..] } else { &[] };
        let slots = params.slots().enumerate().map(|(index, var)| {
            if index < params.required.len() + optional.len() {
                return over_all(&|method| method.leading.get(index).cloned());
            }
            let keyword = params.keywords.iter().find(|keyword| keyword.var == var)?;
            let wanted = self.program.names.text(keyword.name);
            over_all(&|method| {
                method.keywords.iter().find(|(name, _)| *name == wanted).map(|pair| pair.1.clone())
            })
        });
        let (slots, result) = (slots.collect(), over_all(&|method| method.result.clone()));
        self.check_arity(id, overloads, &place);
        self.out.methods.insert(id, MethodSignature { slots, result, place });
    }

    fn check_arity(&mut self, id: BodyId, overloads: &[MethodType], place: &Place) {
        let params = &self.program.bodies[id].params;
        let least = params.required.len() + params.post.len();
        let is_unbounded = params.rest.is_some() || params.forwards;
        let most = if is_unbounded { usize::MAX } else { least + params.optional.len() };
        let mut counts = overloads.iter().filter_map(|method| method.required);
        if let Some(count) = counts.find(|count| !(least..=most).contains(count)) {
            let method = self.world.label(self.program, id);
            let message =
                format!("the required parameters are {count} here, but {least} in `{method}`");
            self.out.flaws.push((place.clone(), message));
        }
    }

    fn add_variable(
        &mut self,
        owner: ClassId,
        name: &str,
        written: &Written,
        nesting: &[ClassId],
        place: Place,
    ) {
        let Some(name) = self.program.names.find(name) else { return };
        let declared = self.resolve(written, nesting);
        self.out.variables.insert((owner, name), VariableSignature { declared, place });
    }

    /// The modules of these paths, innermost first.
    fn nesting(&self, paths: &[String]) -> Option<Vec<ClassId>> {
        let mut nesting = Vec::new();
        for path in paths {
            nesting.insert(0, self.module(path, &nesting)?);
        }
        Some(nesting)
    }

    fn module(&self, path: &str, nesting: &[ClassId]) -> Option<ClassId> {
        let mut found = None;
        for name in path.split("::") {
            if name.is_empty() {
                found = Some(OBJECT);
                continue;
            }
            let name = self.program.names.find(name)?;
            let constant = match found {
                Some(outer) => self.world.constant_under(outer, name),
                None => self.world.constant_in(nesting, name),
            };
            let ConstantValue::Module(module) = constant?.value else { return None };
            found = Some(module);
        }
        found
    }

    fn alias(&self, path: &str, nesting: &[ClassId]) -> Option<&(Vec<ClassId>, Written)> {
        let in_module = |module: ClassId, name: &str| self.aliases.get(&(module, name.to_owned()));
        match path.rsplit_once("::") {
            Some((outer, name)) => in_module(self.module(outer, nesting)?, name),
            None => nesting.iter().chain([&OBJECT]).find_map(|&module| in_module(module, path)),
        }
    }

    fn resolve(&self, written: &Written, nesting: &[ClassId]) -> Declared {
        let mut expansions_left = MAX_EXPANSIONS;
        self.expand(written, nesting, &mut expansions_left)
    }

    fn expand(
        &self,
        written: &Written,
        nesting: &[ClassId],
        expansions_left: &mut usize,
    ) -> Declared {
        match written {
            Written::Unknown => None,
            Written::Union(choices) => {
                let choices =
                    choices.iter().map(|choice| self.expand(choice, nesting, expansions_left));
                Some(choices.collect::<Option<Vec<_>>>()?.concat())
            }
            Written::Named(path, arguments) => {
                if let Some((nesting, written)) = self.alias(path, nesting) {
                    *expansions_left = expansions_left.checked_sub(1)?;
                    return self.expand(written, nesting, expansions_left);
                }
                let class = self.module(path, nesting)?;
                let arguments =
                    arguments.iter().map(|it| self.expand(it, nesting, expansions_left));
                Some(vec![Choice { class, arguments: arguments.collect() }])
            }
        }
    }
}

fn syntax_flaw(source: usize, SyntaxError { expected, range }: SyntaxError) -> (Place, String) {
    (Place(source, range), format!("cannot read this signature: expected {expected}"))
}
