//! The decision registry. Every optimisation asks here first, under a key
//! `kind@path:line:column`, and is right when the answer is no.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use spinel_frontend::hir::Span;
use spinel_frontend::program::File;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Decision {
    /// Compile a body for the types that inference predicts.
    Specialise,
    /// Bind a call to its predicted targets.
    BindCall,
    InlineMethod,
    InlineBlock,
    BindConstant,
    /// Read or write an instance variable at a fixed offset.
    FixSlot,
    /// Allocate an object without calling the runtime.
    InlineAllocation,
    /// Remove the tests of a function that are proved.
    Prove,
    /// Fold the stores that initialise an object into its allocation.
    SinkAllocation,
    /// Allocate only on the cold paths that need the object.
    DeferAllocation,
    /// Keep an object that does not escape in registers.
    Scalarise,
    /// Reuse what was read, stored or worked out earlier.
    Forward,
    /// Work out at once what a loop that only counts would come to.
    CountLoop,
    /// Give a loop or a function a copy that cold paths never rejoin.
    Version,
    UnboxFloats,
    /// Give the cold paths of a function one inline cache for each name.
    ShareCaches,
    /// Choose among the Fixnum literals of a long `case` without calling `===`.
    Switch,
    /// Leave out what the program cannot reach of the core library.
    TrimCore,
}

impl Decision {
    pub const ALL: [Decision; 18] = [
        Decision::Specialise,
        Decision::BindCall,
        Decision::InlineMethod,
        Decision::InlineBlock,
        Decision::BindConstant,
        Decision::FixSlot,
        Decision::InlineAllocation,
        Decision::Prove,
        Decision::SinkAllocation,
        Decision::DeferAllocation,
        Decision::Scalarise,
        Decision::Forward,
        Decision::CountLoop,
        Decision::Version,
        Decision::UnboxFloats,
        Decision::ShareCaches,
        Decision::Switch,
        Decision::TrimCore,
    ];

    pub fn named(name: &str) -> Option<Decision> {
        Decision::ALL.into_iter().find(|decision| decision.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Decision::Specialise => "specialise",
            Decision::BindCall => "bind-call",
            Decision::InlineMethod => "inline-method",
            Decision::InlineBlock => "inline-block",
            Decision::BindConstant => "bind-constant",
            Decision::FixSlot => "fix-slot",
            Decision::InlineAllocation => "inline-allocation",
            Decision::Prove => "prove",
            Decision::SinkAllocation => "sink-allocation",
            Decision::DeferAllocation => "defer-allocation",
            Decision::Scalarise => "scalarise",
            Decision::Forward => "forward",
            Decision::CountLoop => "count-loop",
            Decision::Version => "version",
            Decision::UnboxFloats => "unbox-floats",
            Decision::ShareCaches => "share-caches",
            Decision::Switch => "switch",
            Decision::TrimCore => "trim-core",
        }
    }
}

/// The default allows everything and records nothing.
#[derive(Default)]
pub struct Decisions {
    /// If set, only these keys are allowed.
    pub allowed: Option<HashSet<String>>,

    /// If set, collects the key of every decision that was allowed.
    pub log: Option<Mutex<BTreeSet<String>>>,
}

impl Decisions {
    /// The keys that have been logged, in order.
    pub fn taken(&self) -> Vec<String> {
        let log = self.log.iter().map(|log| log.lock().expect("no thread panics while it logs"));
        log.flat_map(|keys| keys.clone()).collect()
    }

    pub fn allow(&self, decision: Decision, file: &File, span: Span) -> bool {
        if self.allowed.is_none() && self.log.is_none() {
            return true;
        }
        let key = key(decision, file, span);
        let is_allowed = self.allowed.as_ref().is_none_or(|allowed| allowed.contains(&key));
        if let Some(log) = self.log.as_ref().filter(|_| is_allowed) {
            log.lock().expect("no thread panics while it logs").insert(key);
        }
        is_allowed
    }
}

fn key(decision: Decision, file: &File, span: Span) -> String {
    let column = column_of(file, span);
    let prefix = if file.is_core { "<core>/" } else { "" };
    format!("{}@{prefix}{}:{}:{column}", decision.name(), file.path.escape_debug(), span.line)
}

/// Counts bytes, from 1.
pub fn column_of(file: &File, span: Span) -> usize {
    let before = file.source.get(..span.start as usize).unwrap_or_default();
    before.iter().rev().take_while(|&&byte| byte != b'\n').count() + 1
}
