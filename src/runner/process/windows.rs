//! A program and every process that it starts, contained in a job object.
//!
//! The job counts their time and memory, and kills them all when its handle is closed. Windows
//! closes it even if fishking is killed.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes,
};

use super::clock::{LONGEST_NAP, TIME_TO_DIE, wait_for};
use super::{RunLimits, Usage};

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library does not expose the handle that `ResumeThread` needs.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

static JOBS: Mutex<Vec<Arc<Job>>> = Mutex::new(Vec::new());
/// This is held for reading while a program starts or ends, and for writing while all are stopped.
static CHANGING: RwLock<()> = RwLock::new(());

fn check(succeeded: bool) -> io::Result<()> {
    if succeeded { Ok(()) } else { Err(io::Error::last_os_error()) }
}

struct Job(OwnedHandle);

impl Job {
    fn new() -> io::Result<Job> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second flag stops a crashed program from waiting behind an error dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: both arguments of the first call may be null, and the handle that it gives is
        // ours alone. The second is given the structure that its class names, with its size.
        unsafe {
            let handle = CreateJobObjectW(null(), null());
            check(!handle.is_null())?;
            let job = Job(OwnedHandle::from_raw_handle(handle));
            let size = size_of_val(&limits) as u32;
            check(
                SetInformationJobObject(
                    handle,
                    JobObjectExtendedLimitInformation,
                    (&raw const limits).cast(),
                    size,
                ) != 0,
            )?;
            Ok(job)
        }
    }

    /// Queries the job. `T` is the structure of `class`, and is all zeros if the query fails.
    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let mut information = T::default();
        // SAFETY: the handle is open, and the call writes no more than the size given, of plain
        // numbers.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut information).cast(),
                size_of::<T>() as u32,
                null_mut(),
            );
        }
        information
    }

    fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// A running program and its descendants.
pub struct ProcessTree {
    pub leader: Child,
    /// The exit status and the usage at the last poll.
    pub exit: Option<ExitStatus>,
    pub usage: Usage,
    job: Arc<Job>,
}

impl ProcessTree {
    /// Starts a program. The stack's size is fixed when a Windows program is linked, so the limits
    /// are not needed here.
    pub fn start(command: &mut Command, _: RunLimits, _: Option<u64>) -> io::Result<ProcessTree> {
        let changing = CHANGING.read();
        let job = Arc::new(Job::new()?);
        // It starts suspended, so that it can start nothing before it is in the job. In a group of
        // its own, it does not get the Ctrl-C that is meant for fishking.
        let leader = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        JOBS.lock().push(Arc::clone(&job));
        drop(changing);
        let tree = ProcessTree { leader, exit: None, usage: Usage::default(), job };
        // SAFETY: both handles are open for as long as `tree` lives.
        unsafe {
            check(
                AssignProcessToJobObject(tree.job.0.as_raw_handle(), tree.leader.as_raw_handle())
                    != 0,
            )?;
            check(NtResumeProcess(tree.leader.as_raw_handle()) >= 0)?;
        }
        Ok(tree)
    }

    /// Brings `exit` and `usage` up to date.
    pub fn look(&mut self) -> io::Result<()> {
        self.exit = self.leader.try_wait()?;
        let totals: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            self.job.query(JobObjectBasicAccountingInformation);
        let mut times = [FILETIME::default(); 4];
        let mut memory = PROCESS_MEMORY_COUNTERS::default();
        let [created, exited, kernel, user] = &mut times;
        // SAFETY: the handle is open, and every pointer is to a local of the type and size
        // expected.
        unsafe {
            GetProcessTimes(self.leader.as_raw_handle(), created, exited, kernel, user);
            K32GetProcessMemoryInfo(
                self.leader.as_raw_handle(),
                &mut memory,
                size_of::<PROCESS_MEMORY_COUNTERS>() as u32,
            );
        }
        // Wine keeps no totals for a job, so the program's own figures are used as a minimum.
        let ticks =
            |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        let ticks = (ticks(kernel) + ticks(user))
            .max((totals.TotalKernelTime + totals.TotalUserTime) as u64);
        self.usage.cpu = self.usage.cpu.max(Duration::from_nanos(100 * ticks));
        let mut peak_bytes = memory.PeakWorkingSetSize;
        // A job's peak includes memory that was only reserved, so it is used only if there are
        // helper processes.
        if totals.TotalProcesses > 1 {
            let limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION =
                self.job.query(JobObjectExtendedLimitInformation);
            peak_bytes += limits.PeakJobMemoryUsed.saturating_sub(memory.PeakPagefileUsage);
        }
        self.usage.peak_bytes = self.usage.peak_bytes.max(peak_bytes as u64);
        Ok(())
    }

    /// Kills everything that is left, and returns the tree's total usage.
    pub fn stop(self) -> Usage {
        self.usage
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let _changing = CHANGING.read();
        self.job.kill();
        let _ = self.leader.kill();
        wait_for(TIME_TO_DIE, LONGEST_NAP / 8, || !matches!(self.leader.try_wait(), Ok(None)));
        JOBS.lock().retain(|job| !Arc::ptr_eq(job, &self.job));
    }
}

/// Kills all programs. The process must be about to exit, because no program can start or be
/// reported afterwards.
pub fn stop_all() {
    std::mem::forget(CHANGING.write());
    for job in JOBS.lock().iter() {
        job.kill();
    }
}
