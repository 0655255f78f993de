//! The sandbox on Linux. Landlock limits a program's files, and seccomp denies the system calls
//! that Landlock does not cover.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
};
use libc::c_long;
use rustix::fs::{Mode, OFlags};
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::read_access::ReadAccess;

/// An older kernel enforces as much of this version as it knows.
const VERSION: ABI = ABI::V6;

/// The files that compilers and runtimes read, besides their own installations.
const SYSTEM_FILES: [&str; 13] = [
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/crypto-policies",
    "/etc/java",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/openssl.cnf",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

/// These calls have the same number on every processor, and `libc` does not name them all yet. They
/// are `fchmodat2`, the four `*xattrat` calls and `file_setattr`.
const NEWER_CALLS: [c_long; 6] = [452, 463, 464, 465, 466, 469];
/// Arm has only the newer forms of these calls.
#[cfg(target_arch = "x86_64")]
const OLDER_CALLS: &[c_long] = {
    use libc::*;
    &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat]
};
#[cfg(not(target_arch = "x86_64"))]
const OLDER_CALLS: &[c_long] = &[];

const DENIED_CALLS: &[&[c_long]] = {
    use libc::*;
    &[
        // These reach the network, or get around this filter.
        &[SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup],
        // These change files in ways that Landlock does not control.
        &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat],
        &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_truncate, SYS_openat2],
        &[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr],
        // These read file attributes, which Landlock does not control either.
        &[SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr],
        &[SYS_inotify_add_watch, SYS_fanotify_init, SYS_fanotify_mark],
        OLDER_CALLS,
        &NEWER_CALLS,
        // These create objects that other processes share, or that would outlive the run.
        &[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl],
        &[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink],
        &[SYS_add_key, SYS_request_key, SYS_keyctl, SYS_bpf, SYS_perf_event_open],
        &[SYS_setpriority, SYS_ioprio_set, SYS_syslog],
        // These leave the process group, or allocate memory that is not counted.
        &[SYS_setsid, SYS_setpgid, SYS_unshare, SYS_setns, SYS_memfd_create],
    ]
};

static FILTERS: LazyLock<Result<[BpfProgram; 2], BackendError>> = LazyLock::new(|| {
    // A filter cannot read the flags of `clone3`. If it seems not to exist, a program falls back on
    // `clone`.
    let unknown = vec![(libc::SYS_clone3, Vec::new())];
    Ok([filter(denied_calls()?, libc::EPERM)?, filter(unknown, libc::ENOSYS)?])
});

/// A list of system calls, each with the arguments for which it fails. With no rules, it always
/// fails.
type Calls = Vec<(c_long, Vec<SeccompRule>)>;

fn denied_calls() -> Result<Calls, BackendError> {
    let condition = |argument: u8, test: SeccompCmpOp, value: i32| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)
    };
    let rule = |argument, test, value| SeccompRule::new(vec![condition(argument, test, value)?]);
    let mut denied = Calls::new();
    denied.extend(DENIED_CALLS.concat().into_iter().map(|call| (call, Vec::new())));
    // Process 0 is the caller itself.
    for call in [
        libc::SYS_prlimit64,
        libc::SYS_sched_setaffinity,
        libc::SYS_sched_setattr,
        libc::SYS_sched_setparam,
        libc::SYS_sched_setscheduler,
    ] {
        denied.push((call, vec![rule(0, SeccompCmpOp::Ne, 0)?]));
    }
    // These flags would put a process outside the tree that the runner measures.
    let flag = |flag: i32| rule(0, SeccompCmpOp::MaskedEq(flag as u64), flag);
    denied.push((libc::SYS_clone, vec![flag(libc::CLONE_PARENT)?, flag(libc::CLONE_NEWUSER)?]));
    let adopting = condition(0, SeccompCmpOp::Eq, libc::PR_SET_CHILD_SUBREAPER)?;
    let disowning = SeccompRule::new(vec![adopting, condition(1, SeccompCmpOp::Eq, 0)?])?;
    denied.push((libc::SYS_prctl, vec![disowning]));
    // Only datagram socket pairs can send to a third socket.
    let kind = |kind: i32| rule(1, SeccompCmpOp::MaskedEq(0xf), kind);
    denied.push((libc::SYS_socketpair, vec![kind(libc::SOCK_DGRAM)?, kind(libc::SOCK_RAW)?]));
    // Before Linux 6.2, Landlock allows a file to be truncated when it is opened without write
    // access.
    let emptying = |argument: u8| -> Result<Vec<SeccompRule>, BackendError> {
        let test = || SeccompCmpOp::MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64);
        let modes = [libc::O_RDONLY, libc::O_ACCMODE];
        modes.into_iter().map(|mode| rule(argument, test(), mode | libc::O_TRUNC)).collect()
    };
    denied.push((libc::SYS_openat, emptying(2)?));
    #[cfg(target_arch = "x86_64")]
    denied.push((libc::SYS_open, emptying(1)?));
    Ok(denied)
}

fn filter(mut denied: Calls, error: i32) -> Result<BpfProgram, BackendError> {
    if cfg!(target_arch = "x86_64") {
        // The x32 interface repeats each call, with this bit set in its number.
        const X32: c_long = 1 << 30;
        denied.extend(denied.clone().into_iter().map(|(call, rules)| (call | X32, rules)));
    }
    let refusal = SeccompAction::Errno(error as u32);
    let processor = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(BTreeMap::from_iter(denied), SeccompAction::Allow, refusal, processor)?
        .try_into()
}

/// Returns the reason why the sandbox is unavailable here, if it is.
pub fn why_no_sandbox() -> Option<&'static str> {
    let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if required.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_err() {
        return Some("this kernel has no Landlock, which needs Linux 5.13");
    }
    FILTERS.is_err().then_some("there is no seccomp filter for this processor")
}

fn ruleset(readable: &ReadAccess, writable: &Path) -> Result<RulesetCreated, RulesetError> {
    let reading = AccessFs::from_read(VERSION);
    let everything = AccessFs::from_all(VERSION);
    Ruleset::default()
        .handle_access(everything)?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM_FILES, reading))?
        .add_rules(path_beneath_rules(&readable.trees, reading))?
        .add_rules(path_beneath_rules(&readable.names_in, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules([writable, "/dev/null".as_ref()], everything))
}

/// Makes the command enter the sandbox just before it executes the program.
pub fn confine(command: &mut Command, readable: &ReadAccess, writable: &Path) -> io::Result<()> {
    let filters = FILTERS.as_ref().map_err(io::Error::other)?;
    let mut ruleset = Some(ruleset(readable, writable).map_err(io::Error::other)?);
    let enter = move || {
        let refused = || io::Error::from_raw_os_error(libc::EPERM);
        let mut rules = ruleset.take().ok_or_else(refused)?;
        // Sanitizers and runtimes read their own entry in `/proc`, which exists only after the
        // fork.
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        if let Ok(own) = rustix::fs::open(c"/proc/self", flags, Mode::empty()) {
            let rule = PathBeneath::new(own, AccessFs::ReadFile | AccessFs::ReadDir);
            rules = rules.add_rule(rule).map_err(|_| refused())?;
        }
        if rules.restrict_self().map_err(|_| refused())?.ruleset == RulesetStatus::NotEnforced {
            return Err(refused());
        }
        // Root drops its capabilities, and Landlock has made sure that no `exec` restores them.
        let none = CapabilitySet::empty();
        let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
        rustix::thread::set_capabilities(None, sets)?;
        // Every descriptor except the standard three is closed at the `exec`, including any that
        // fishking inherited.
        //
        // SAFETY: the call takes only numbers, and closes nothing yet.
        if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) }
            != 0
        {
            return Err(io::Error::last_os_error());
        }
        filters
            .iter()
            .try_for_each(|filter| seccompiler::apply_filter(filter).map_err(|_| refused()))
    };
    // SAFETY: between the fork and the exec, `enter` makes system calls on what was prepared
    // above. It takes no lock and allocates nothing.
    unsafe { command.pre_exec(enter) };
    Ok(())
}
