//! Finding files, reading them as users save them, and reporting what is wrong with them.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use insta::assert_snapshot;
use spinel_frontend::{Libraries, Request};
use support::{core_request, errors, hir, print, program, request};
use tempfile::TempDir;

/// The first file is the entry, and `lib` is on the load path.
fn project(files: &[(&str, &str)]) -> (TempDir, Request) {
    let folder = TempDir::new().unwrap();
    for (name, source) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source).unwrap();
    }
    let (name, source) = files[0];
    let entry = request(folder.path().join(name).to_str().unwrap(), source);
    let request = Request { load_path: vec![folder.path().join("lib")], ..entry };
    (folder, request)
}

fn compiled_files(files: &[(&str, &str)]) -> Vec<String> {
    let (_folder, request) = project(files);
    names_of_files(&request)
}

fn names_of_files(request: &Request) -> Vec<String> {
    let name = |path: &str| Path::new(path).file_name().unwrap().to_string_lossy().into_owned();
    program(request).files.values().map(|file| name(&file.path)).collect()
}

#[test]
fn foldable_paths_are_compiled_in_once() {
    let main = "require 'a'; require 'missing'; ROOT = File.dirname(__FILE__)
                require File.join(ROOT, 'lib', 'a.rb')
                require File.expand_path('x/../b', __dir__)";
    let files =
        [("main.rb", main), ("lib/a.rb", "require_relative '../main'"), ("b.rb", ""), ("c.rb", "")];
    assert_eq!(compiled_files(&files), ["main.rb", "a.rb", "b.rb"]);
}

#[test]
fn a_computed_path_brings_in_what_its_prefix_allows() {
    let main = "require_relative \"plugins/p_#{ARGV[0]}\"";
    let files = [("main.rb", main), ("plugins/p_a.rb", ""), ("plugins/other.rb", ""), ("c.rb", "")];
    assert_eq!(compiled_files(&files), ["main.rb", "p_a.rb"]);
}

#[test]
fn a_wrapper_of_autoload_brings_in_the_feature_that_it_is_given() {
    let main = "lazy :Parser, 'mail/parser'; route :get, 'mail/inbox'; lazy :Absent, 'mail/absent'";
    let files = [("main.rb", main), ("lib/mail/parser.rb", ""), ("lib/mail/inbox.rb", "")];
    assert_eq!(compiled_files(&files), ["main.rb", "parser.rb"]);
}

struct Installed(Vec<PathBuf>);

impl Libraries for Installed {
    fn bundled_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn bundled_file(&self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn installed_folders(&self) -> &[PathBuf] {
        &self.0
    }
}

#[test]
fn libraries_are_followed_through_one_require_on_demand() {
    let compiled = |main| {
        let (folder, mut request) = project(&[
            ("main.rb", main),
            ("gems/a.rb", "def a = require('b')"),
            ("gems/b.rb", "def b = require('c')"),
            ("gems/c.rb", ""),
            ("gems/d.rb", "require 'b'"),
        ]);
        let gems = folder.path().join("gems").canonicalize().unwrap();
        request.libraries = Some(Arc::new(Installed(vec![gems])));
        names_of_files(&request)
    };
    assert_eq!(compiled("require 'a'"), ["main.rb", "a.rb", "b.rb"]);
    assert_eq!(compiled("require 'a'; require 'd'"), ["main.rb", "a.rb", "d.rb", "b.rb", "c.rb"]);
}

#[test]
fn a_broken_file_stops_the_build_only_if_it_is_surely_loaded() {
    let (_folder, surely) = project(&[("main.rb", "require 'a'"), ("lib/a.rb", "def")]);
    assert!(errors(&surely).contains("a.rb:1:"));
    let (_folder, possibly) = project(&[("main.rb", "require 'a' if b"), ("lib/a.rb", "def")]);
    assert!(print(&program(&possibly)).contains("raise_syntax_error"));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = "puts <<~A, __LINE__\n  text\nA\n";
    assert_eq!(hir(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))), hir(clean));
}

#[test]
fn every_syntax_error_is_reported() {
    assert_snapshot!(errors(&request("test.rb", "puts(\"é\", 1 +)\nclass foo; end\n")));
}

#[test]
fn invalid_bytes_are_reported() {
    assert_snapshot!(errors(&request("test.rb", b"x = 1\ny = \"\xff\" +")));
}

#[test]
fn misused_primitives_are_reported() {
    assert_snapshot!(errors(&core_request("Primitive.nonsense\nPrimitive.fixnum?(1, 2)\n")));
}
