//! Who may read a file after it is replaced, and who owns the undo. These tests need root.

use std::os::unix::fs::MetadataExt;

use crate::support::{FIVE, Sandbox, skip};

const OWNER: &str = "setpriv --reuid 61001 --regid 61000 --clear-groups";
const MEMBER: &str = "setpriv --reuid 61002 --regid 61002 --groups 61000";

/// A tree of the user 61001 and the group 61000, with a wrong answer.
fn shared_tree(setup: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::with(&[("t/1.in", FIVE), ("t/1.out", "4\n")]);
    let script = format!(
        "chmod 755 . && chown -R 61001:61000 t && chmod 770 t && {setup} && {OWNER} fishking -V"
    );
    if sandbox.shell(&script).code != Some(0) {
        skip("files of other users", "it needs root, setpriv, setfacl and a readable binary");
        return None;
    }
    Some(sandbox)
}

#[test]
fn the_undo_belongs_to_the_trees_owner_whoever_made_it() {
    for (first, owner) in [("umask 077;", 61001), (MEMBER, 61002)] {
        let Some(sandbox) = shared_tree("true") else { return };
        sandbox.shell(&format!("{first} fishking solve t --write --force")).exits(0);
        for file in std::fs::read_dir(sandbox.path("t/.fishking-undo")).unwrap() {
            let file = file.unwrap().metadata().unwrap();
            assert_eq!((file.uid(), file.gid()), (owner, 61000));
        }
        sandbox.write("t/2.out", "7\n");
        sandbox.shell(&format!("{OWNER} fishking solve t --write --prune")).exits(0);
        sandbox.shell(&format!("{OWNER} rm -rf t/.*-undo")).exits(0);
    }
}

#[test]
fn a_replacement_has_exactly_the_old_acl() {
    for setup in ["chmod 600 t/1.out && setfacl -m u:61003:r t/1.out", "setfacl -dm u:61003:r t"] {
        let Some(sandbox) = shared_tree(setup) else { return };
        let before = sandbox.shell("getfacl -n t/1.out").exits(0).stdout;
        sandbox.run("solve t --write --force").exits(0).says("1 replaced");
        sandbox.shell("getfacl -n t/1.out").prints(&before);
    }
}

#[test]
fn a_dry_run_foresees_a_sticky_folder() {
    let Some(sandbox) = shared_tree("chmod 1777 t && cp -p t/1.out t/2.out") else { return };
    for flags in ["--force", "--prune --exclude 1.*", "--force --prune"] {
        sandbox.write("t/3.in", FIVE);
        for dry in ["--dry-run", ""] {
            let script = format!("set -f; {MEMBER} fishking solve t --write {flags} {dry}");
            sandbox.shell(&script).exits(2).says("not permitted");
        }
    }
}
