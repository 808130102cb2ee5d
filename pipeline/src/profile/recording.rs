//! Makes a program count what it does, and turns its log into a profile.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use spinel_frontend::hir::{BlockId, Body, Instr, Literal, Op, Span, Var};
use spinel_frontend::primitives::PrimitiveId;
use spinel_frontend::program::Program;

use super::{FORMAT_VERSION, Profile, body_keys, call_keys};

/// What a program that is being recorded reports, by number.
pub struct Recording {
    /// Each body's key, and how many blocks it has.
    bodies: Vec<(String, usize)>,
    /// Each with the index of its body.
    events: Vec<(usize, Event)>,
    primitive: PrimitiveId,
}

enum Event {
    Entered(BlockId),
    Called(String),
}

impl Recording {
    /// The bundled library that writes the log, to the file that the variable names.
    pub const LIBRARY: &str = "spinel/record";
    pub const LOG_VARIABLE: &str = "SPINEL_RECORD_LOG";

    pub(crate) fn instrument(program: &mut Program) -> Recording {
        let primitive = program.primitives.find("record_event").expect("the runtime declares it");
        let mut recording = Recording { bodies: Vec::new(), events: Vec::new(), primitive };
        for (id, key) in body_keys(program) {
            let body = &program.bodies[id];
            if program.files[body.file].real_path.ends_with(&format!("{}.rb", Self::LIBRARY)) {
                continue;
            }
            let calls = call_keys(program, body).collect();
            recording.bodies.push((key, body.blocks.len()));
            recording.instrument_body(&mut program.bodies[id], calls);
        }
        recording
    }

    fn instrument_body(&mut self, body: &mut Body, mut calls: HashMap<(BlockId, u32), String>) {
        for id in body.blocks.ids() {
            let span = body.blocks[id].exit_span;
            let mut instrs = self.report(body, Event::Entered(id), None, span).to_vec();
            for (instr, index) in std::mem::take(&mut body.blocks[id].instrs).into_iter().zip(0..) {
                if let (Some(key), Op::Call(call)) = (calls.remove(&(id, index)), &instr.op) {
                    instrs.extend(self.report(body, Event::Called(key), Some(call.receiver), span));
                }
                instrs.push(instr);
            }
            // A bundled method takes its caller's frame before anything else.
            if id == BlockId(0) && body.takes_frame {
                instrs[..3].rotate_right(1);
            }
            body.blocks[id].instrs = instrs;
        }
    }

    fn report(
        &mut self,
        body: &mut Body,
        event: Event,
        receiver: Option<Var>,
        span: Span,
    ) -> [Instr; 2] {
        let (number, literal) = (body.vars.push(None), Literal::Fixnum(self.events.len() as i64));
        self.events.push((self.bodies.len() - 1, event));
        let report = Op::Primitive(self.primitive, vec![number, receiver.unwrap_or(number)]);
        [
            Instr { dest: Some(number), op: Op::Literal(literal), span },
            Instr { dest: None, op: report, span },
        ]
    }

    /// The log has a record on each line: a word, and fields in hexadecimal.
    pub fn profile(&self, log: &str) -> Result<Profile> {
        let mut profile = Profile { spinel_profile: FORMAT_VERSION, ..Profile::default() };
        for (key, blocks) in &self.bodies {
            profile.bodies.entry(key.clone()).or_default().counts = vec![0; *blocks];
        }
        for line in log.lines() {
            let (word, rest) = line.split_once(' ').context("the log is cut short")?;
            let fields: Vec<Vec<u8>> =
                rest.split(' ').map(hex::decode).collect::<Result<_, _>>()?;
            // What is not UTF-8 is left to the evaluator.
            if let Ok(fields) =
                fields.into_iter().map(String::from_utf8).collect::<Result<Vec<_>, _>>()
            {
                self.add(&mut profile, word, &fields)?;
            }
        }
        Ok(profile)
    }

    fn add(&self, profile: &mut Profile, word: &str, fields: &[String]) -> Result<()> {
        match (word, fields) {
            ("evaluated", [path, line, text]) => {
                profile.evaluated.insert((path.clone(), line.parse()?, text.clone()));
            }
            ("loaded", [path]) => {
                profile.loaded.insert(path.into());
            }
            ("event", [number, class, count]) => {
                let (body, event) =
                    self.events.get(number.parse::<usize>()?).context("no such event")?;
                let body = profile.bodies.entry(self.bodies[*body].0.clone()).or_default();
                match event {
                    Event::Entered(block) => body.counts[block.0 as usize] = count.parse()?,
                    Event::Called(key) => {
                        body.receivers.entry(key.clone()).or_default().insert(class.clone());
                    }
                }
            }
            _ => bail!("the log has an unknown record, {word}"),
        }
        Ok(())
    }
}
