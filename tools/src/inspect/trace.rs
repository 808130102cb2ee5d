//! Draws inference as a call tree.

use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use spinel_infer::analysis::{Atom, InstanceId};
use spinel_pipeline::Frame;

/// Indices into a terminal's palette of 256, one for each depth in turn.
const RAIL_COLOURS: [u8; 5] = [39, 79, 150, 215, 176];

pub struct Trace {
    shows_core: bool,
    is_coloured: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    open: Vec<Open>,
    /// Each line, with the instance at the root of its tree.
    lines: Vec<(InstanceId, String)>,
}

struct Open {
    instance: InstanceId,
    start: Instant,
    is_core: bool,
    is_shown: bool,
}

fn signature(frame: &Frame) -> String {
    let Frame { program, world, analysis, .. } = *frame;
    let given =
        frame.arguments.iter().filter(|&&given| analysis.types.atoms(given) != [Atom::Undefined]);
    let arguments: Vec<String> =
        given.map(|&given| analysis.describe(program, world, given)).collect();
    format!("{}({})", world.label(program, frame.body), arguments.join(", "))
}

fn constants(frame: &Frame) -> String {
    let known =
        frame.arguments.iter().filter_map(|&given| match frame.analysis.types.atoms(given) {
            &[Atom::Symbol(name)] => Some(format!(":{}", frame.program.names.text(name))),
            _ => None,
        });
    let known = known.collect::<Vec<_>>().join(", ");
    if known.is_empty() { known } else { format!(" (constants: {known})") }
}

fn result(frame: &Frame) -> String {
    if frame.analysis.types.atoms(frame.result).is_empty() {
        return "nothing yet".to_owned();
    }
    frame.analysis.describe(frame.program, frame.world, frame.result)
}

impl Trace {
    pub fn new(shows_core: bool) -> Trace {
        Trace { shows_core, is_coloured: std::io::stdout().is_terminal(), state: Mutex::default() }
    }

    /// A core method shows where the user's code calls it, but what it calls in turn does not.
    pub fn enter(&self, frame: &Frame) {
        let mut state = self.state();
        let body = &frame.program.bodies[frame.body];
        let file = &frame.program.files[body.file];
        let is_shown = self.shows_core
            || !file.is_core
            || state.open.last().is_some_and(|caller| !caller.is_core);
        if is_shown {
            let text = format!(
                "{} {}:{}{}",
                signature(frame),
                file.path,
                body.span.line,
                constants(frame)
            );
            self.add_line(&mut state, frame, "┌", &text);
        }
        state.open.push(Open {
            instance: frame.instance,
            start: Instant::now(),
            is_core: file.is_core,
            is_shown,
        });
    }

    pub fn leave(&self, frame: &Frame) {
        let mut state = self.state();
        if let Some(open) = state.open.pop().filter(|open| open.is_shown) {
            let text = format!(
                "{} ({:.3} ms)",
                result(frame),
                open.start.elapsed().as_secs_f64() * 1000.0
            );
            self.add_line(&mut state, frame, "└→", &text);
        }
    }

    pub fn cycle(&self, frame: &Frame) {
        let mut state = self.state();
        if state.open.last().is_some_and(|caller| caller.is_shown) {
            self.add_line(
                &mut state,
                frame,
                "↺",
                &format!("{} is in a cycle; so far {}", signature(frame), result(frame)),
            );
        }
    }

    /// Every tree, or those from the first run of `start` on.
    pub fn text(&self, start: Option<InstanceId>) -> String {
        let state = self.state();
        let lines =
            state.lines.iter().skip_while(|(root, _)| start.is_some_and(|start| *root != start));
        lines.map(|(_, line)| line.as_str()).collect()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("inference runs on one thread")
    }

    fn add_line(&self, state: &mut State, frame: &Frame, mark: &str, text: &str) {
        let paint = |depth: usize, mark: &str| match RAIL_COLOURS[depth % RAIL_COLOURS.len()] {
            colour if self.is_coloured => format!("\x1b[38;5;{colour}m{mark}\x1b[0m"),
            _ => mark.to_owned(),
        };
        let depth = state.open.iter().filter(|open| open.is_shown).count();
        let rails: String = (0..depth).map(|outer| paint(outer, "│")).collect();
        let root = state.open.first().map_or(frame.instance, |open| open.instance);
        state.lines.push((root, format!("{rails}{} {text}\n", paint(depth, mark))));
    }
}
