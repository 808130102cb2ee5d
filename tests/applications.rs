//! Programs as people write them, built with one command from the libraries of the user's Ruby.

mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use support::{Project, QUICKLY, assert_contains, has};

#[test]
fn a_yaml_config_fills_an_erb_template() {
    let main = r##"
        require "erb"
        require "yaml"
        config = YAML.safe_load_file("#{__dir__}/data/config.yml", symbolize_names: true)
        template = ERB.new(File.read("#{__dir__}/data/page.erb"), trim_mode: "-")
        puts template.result_with_hash(config)
    "##;
    let project = Project::new(&[
        ("main.rb", main),
        ("data/config.yml", "names: [Ada, \"<Bob>\"]"),
        ("data/page.erb", "<% names.each do -%>\nHi <%= ERB::Util.h(it) %>\n<% end -%>\n"),
    ]);
    if has("ruby") {
        project.spinel(&[QUICKLY, "main.rb", "--embed", "data"]).success();
        std::fs::remove_dir_all(project.path("data")).unwrap();
        assert_eq!(project.run(project.path("main"), &[]).success(), "Hi Ada\nHi &lt;Bob&gt;\n");
    }
}

#[test]
fn a_minitest_suite_reports_its_failures() {
    let suite = r#"
        require "minitest/autorun"
        describe "arithmetic" do
          it("adds") { _(1 + 1).must_equal 2 }
          it("divides") { assert_raises(ZeroDivisionError) { 1 / 0 } }
          it("is not magic") { assert_equal 5, 2 + 2 }
        end
    "#;
    if has("ruby") {
        let outcome = Project::new(&[("suite.rb", suite)]).spinel(&[QUICKLY, "-E", "suite.rb"]);
        assert_eq!(outcome.status, Some(1), "{}", outcome.text());
        assert_contains(&outcome.stdout, "[suite.rb:6]:\nExpected: 5\n  Actual: 4");
        assert_contains(&outcome.stdout, "3 runs, 3 assertions, 1 failures, 0 errors");
    }
}

#[test]
fn a_threaded_server_answers_one_client_while_another_waits() {
    let source = r#"
        require "socket"
        server = TCPServer.new("127.0.0.1", 0)
        puts server.addr[1]
        handlers = Array.new(2) { Thread.new(server.accept) { |peer| peer.puts peer.gets.upcase } }
        handlers.each(&:join)
    "#;
    let project = Project::new(&[("server.rb", source)]);
    project.spinel(&[QUICKLY, "server.rb"]).success();
    let mut server = Command::new(project.path("server")).stdout(Stdio::piped()).spawn().unwrap();
    let port: u16 = first_line(server.stdout.take().unwrap()).parse().unwrap();

    let clients = [(); 2].map(|()| TcpStream::connect(("127.0.0.1", port)).unwrap());
    for (mut client, word) in clients.into_iter().rev().zip(["second", "first"]) {
        writeln!(client, "{word}").unwrap();
        assert_eq!(first_line(client), word.to_uppercase());
    }
    assert!(server.wait().unwrap().success());
}

fn first_line(stream: impl std::io::Read) -> String {
    BufReader::new(stream).lines().next().unwrap().unwrap()
}
