//! One run of the tool, with a time limit and cancellation.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use document::{ExternalTool, IsCancelled};

const POLL: Duration = Duration::from_millis(2);
const MOST_OUTPUT_BYTES: u64 = 1 << 30;

/// Each run holds it for reading.
static RUNNING: RwLock<()> = RwLock::new(());
static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// Why there is no result.
pub enum Halt {
    Cancelled,
    Trouble(String),
}

pub(super) struct Process<'a> {
    pub tool: &'a ExternalTool,
    pub deadline: Instant,
    pub is_cancelled: IsCancelled<'a>,
}

pub(super) struct Output {
    pub status: ExitStatus,
    pub out: Vec<u8>,
    pub err: String,
}

impl Output {
    pub fn into_text(self) -> String {
        String::from_utf8_lossy(&self.out).into_owned()
    }
}

/// Cancels every run, and waits until each has ended its process.
pub fn end_all() {
    IS_ENDING.store(true, Ordering::Relaxed);
    drop(RUNNING.write());
}

impl Process<'_> {
    pub fn name(&self) -> String {
        self.tool.program.file_name().unwrap_or_default().display().to_string()
    }

    pub fn failure(&self, output: &Output) -> String {
        let first_line = output.err.lines().find(|line| !line.trim().is_empty()).unwrap_or("it printed nothing");
        format!("{} failed ({}): {first_line:.300}", self.name(), output.status)
    }

    fn should_stop(&self) -> bool {
        IS_ENDING.load(Ordering::Relaxed) || (self.is_cancelled)()
    }

    pub fn run(&self, arguments: &[String], input: &[u8]) -> Result<Output, Halt> {
        let _running = RUNNING.read();
        if self.should_stop() {
            return Err(Halt::Cancelled);
        }
        let trouble = |error| Halt::Trouble(format!("cannot run {}: {error}", self.tool.program.display()));
        self.spawn(arguments, input).map_err(trouble)?
    }

    /// Files stand in for pipes, so nothing blocks on a tool that does not read or on a child that it leaves behind.
    fn spawn(&self, arguments: &[String], input: &[u8]) -> io::Result<Result<Output, Halt>> {
        let folder = tempfile::tempdir()?;
        let (mut stdin, out, err) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = Command::new(&self.tool.program);
        command.args(arguments).current_dir(&folder).stdin(stdin).stdout(out.try_clone()?).stderr(err.try_clone()?);
        let mut child = command.spawn()?;
        let ended = self.watch(&mut child, [&out, &err]);
        if !matches!(ended, Ok(Ok(_))) {
            child.kill()?;
            child.wait()?;
        }
        Ok(match ended? {
            Ok(status) => {
                Ok(Output { status, out: contents(out)?, err: String::from_utf8_lossy(&contents(err)?).into_owned() })
            }
            Err(halt) => Err(halt),
        })
    }

    fn watch(&self, child: &mut Child, [out, err]: [&File; 2]) -> io::Result<Result<ExitStatus, Halt>> {
        let trouble = |what: String| Ok(Err(Halt::Trouble(format!("{} {what}", self.name()))));
        loop {
            if out.metadata()?.len() + err.metadata()?.len() > MOST_OUTPUT_BYTES {
                return trouble(format!("printed more than {} GiB", MOST_OUTPUT_BYTES >> 30));
            } else if let Some(status) = child.try_wait()? {
                return Ok(Ok(status));
            } else if self.should_stop() {
                return Ok(Err(Halt::Cancelled));
            } else if Instant::now() >= self.deadline {
                return trouble(format!("did not finish within {:?}", self.tool.time_limit));
            }
            std::thread::sleep(POLL);
        }
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
