//! Runs a command with a time limit, and collects what it does.

use std::io::{IsTerminal, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use anyhow::{Context, Result};

/// A program that prints more than this is stopped, as one that never ends.
const MAX_OUTPUT_BYTES: u64 = 256 << 20;
/// How often the size of the output is looked at.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Ending::Exited(status) => write!(f, "exit {status}"),
            Ending::Signalled(signal) => write!(f, "signal {signal}"),
            Ending::TimedOut => f.write_str("timeout"),
        }
    }
}

/// Standard input that any number of runs can each read from its start. It is gathered in the
/// background, so a pipe that never closes holds up only a program that reads it.
#[derive(Clone, Default)]
pub struct Input(Option<Arc<(Mutex<Received>, Condvar)>>);

#[derive(Default)]
struct Received {
    bytes: Vec<u8>,
    has_ended: bool,
}

impl Input {
    pub fn empty() -> Input {
        Input(None)
    }

    pub fn of(bytes: Vec<u8>) -> Input {
        Input(Some(Arc::new((Mutex::new(Received { bytes, has_ended: true }), Condvar::new()))))
    }

    pub fn of_this_process() -> Input {
        if io::stdin().is_terminal() {
            return Input::empty();
        }
        let shared: Arc<(Mutex<Received>, Condvar)> = Arc::default();
        let gathered = Arc::clone(&shared);
        thread::spawn(move || {
            let (mut stdin, mut chunk) = (io::stdin().take(MAX_OUTPUT_BYTES), [0; 1 << 16]);
            while let (count, Ok(mut received)) =
                (stdin.read(&mut chunk).unwrap_or(0), gathered.0.lock())
            {
                received.bytes.extend_from_slice(&chunk[..count]);
                received.has_ended = count == 0;
                gathered.1.notify_all();
                if count == 0 {
                    break;
                }
            }
        });
        Input(Some(shared))
    }

    fn feed(&self, mut pipe: ChildStdin) -> Option<()> {
        let (lock, changed) = &**self.0.as_ref()?;
        survive_closed_pipes();
        let mut sent = 0;
        loop {
            let received = changed.wait_while(lock.lock().ok()?, |received| {
                received.bytes.len() == sent && !received.has_ended
            });
            let fresh = received.ok()?.bytes[sent..].to_vec();
            pipe.write_all(&fresh).ok().filter(|()| !fresh.is_empty())?;
            sent += fresh.len();
        }
    }
}

/// Whatever the command started is killed with it, on a timeout and at its end.
pub fn run(mut command: Command, input: &Input, timeout: Duration) -> Result<Outcome> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    // Its own group gets no Ctrl-C from the terminal, so the child has to follow this process out.
    // SAFETY: prctl is safe to call between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        })
    };
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let (group, pipe, input) = (child.id() as libc::pid_t, child.stdin.take(), input.clone());
    thread::spawn(move || input.feed(pipe?));

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait()));
    let (start, mut status) = (Instant::now(), None);
    while status.is_none()
        && let Some(left) = timeout.checked_sub(start.elapsed())
        && stdout.metadata()?.len().max(stderr.metadata()?.len()) < MAX_OUTPUT_BYTES
    {
        status = receiver.recv_timeout(left.min(WATCH_INTERVAL)).ok().transpose()?;
    }
    // SAFETY: kill touches no memory, and the group is the one made for this child.
    unsafe { libc::kill(-group, libc::SIGKILL) };
    let stderr = String::from_utf8_lossy(&read_back(stderr)?).into_owned();
    Ok(Outcome {
        ending: status.map_or(Ending::TimedOut, ending_of),
        stdout: read_back(stdout)?,
        stderr,
    })
}

/// Lets a reader such as `head` end this process quietly, as it does other commands.
pub fn end_when_output_closes() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

/// On this thread, writing to a child that has stopped reading is only an error.
fn survive_closed_pipes() {
    // SAFETY: all zeros is an empty set of signals, and only this thread's mask changes.
    unsafe {
        let mut signals: libc::sigset_t = std::mem::zeroed();
        libc::sigaddset(&mut signals, libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
    }
}

/// A shell command, with `{}` standing for the path.
pub fn shell(template: &str, path: &std::path::Path) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(template.replace("{}", &shell_words::quote(&path.to_string_lossy())));
    command
}

pub fn parse_seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn ending_of(status: ExitStatus) -> Ending {
    status
        .code()
        .map_or_else(|| Ending::Signalled(status.signal().unwrap_or_default()), Ending::Exited)
}

fn read_back(mut file: fs::File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
