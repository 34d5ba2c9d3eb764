//! Starts a worker process of this same program, and passes messages over its pipes.

use std::io::{self, Read, Write};
use std::process::Stdio;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

/// What a worker needs of the environment. Secrets stay behind.
const INHERITED: [&str; 8] = [
    "HOME",
    "PATH",
    "TESSDATA_PREFIX",
    "TMPDIR",
    "UKETORI_OCR_KERNELS",
    "XDG_CACHE_HOME",
    "XDG_DATA_DIRS",
    "XDG_DATA_HOME",
];

/// The process is killed when this is dropped.
pub struct Worker {
    pub process: Child,
    pub requests: ChildStdin,
    pub replies: BufReader<ChildStdout>,
}

pub fn spawn(role: &str) -> io::Result<Worker> {
    // This path still names the running program after an upgrade has replaced its file.
    let mut process = Command::new("/proc/self/exe")
        .arg0("uketori")
        .args(["worker", role])
        .env_clear()
        .envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
        // A page's pixels go back to the system at once.
        .env("MIMALLOC_PURGE_DELAY", "0")
        // The allocator's first reserve would otherwise use up an opener's limit on memory.
        .env("MIMALLOC_ARENA_RESERVE", "64MiB")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    let requests = process.stdin.take().expect("piped");
    let replies = BufReader::with_capacity(64 << 10, process.stdout.take().expect("piped"));
    Ok(Worker { process, requests, replies })
}

/// A worker's first step: it takes a name that tools show, and will die with its parent.
pub fn become_worker(name: &std::ffi::CStr) -> io::Result<()> {
    rustix::thread::set_name(name)?;
    Ok(rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?)
}

/// A message is its length in four bytes, then MessagePack.
pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = vec![0; 4];
    rmp_serde::encode::write_named(&mut frame, message).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - 4).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    Ok(frame)
}

fn decode<T: DeserializeOwned>(body: &[u8]) -> io::Result<T> {
    rmp_serde::from_slice(body).map_err(io::Error::other)
}

pub async fn send(to: &mut (impl AsyncWrite + Unpin), message: &impl Serialize) -> io::Result<()> {
    to.write_all(&encode(message)?).await
}

pub async fn receive<T: DeserializeOwned>(from: &mut (impl AsyncRead + Unpin)) -> io::Result<T> {
    let mut body = vec![0; from.read_u32_le().await? as usize];
    from.read_exact(&mut body).await?;
    decode(&body)
}

/// In a worker: the parent's next message, or `None` once the parent has gone.
pub fn next_request<T: DeserializeOwned>() -> io::Result<Option<T>> {
    let (mut input, mut length) = (io::stdin().lock(), [0; 4]);
    if input.read_exact(&mut length).is_err() {
        return Ok(None);
    }
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    input.read_exact(&mut body)?;
    decode(&body).map(Some)
}

/// In a worker: answers the parent.
pub fn reply(message: &impl Serialize) -> io::Result<()> {
    use std::os::fd::AsFd;
    // Standard output itself would break the write at each newline byte.
    let output = io::stdout().lock();
    std::fs::File::from(output.as_fd().try_clone_to_owned()?).write_all(&encode(message)?)
}
