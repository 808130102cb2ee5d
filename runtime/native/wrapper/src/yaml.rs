//! YAML as a stream of events, read and written by a port of libyaml.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ffi::{c_char, c_void};
use core::mem::{self, MaybeUninit};
use core::ptr;

use unsafe_libyaml::*;

use crate::{OwnedBytes, bytes_at};

/// `SpYamlEvent`.
#[repr(C)]
struct Event {
    kind: u32,
    style: u32,
    implicit: bool,
    quoted_implicit: bool,
    anchor: *const u8,
    tag: *const u8,
    value: *const u8,
    size: u64,
    version: *mut yaml_version_directive_t,
    directives: *mut yaml_tag_directive_t,
    directives_end: *mut yaml_tag_directive_t,
    start: yaml_mark_t,
    end: yaml_mark_t,
}

/// `SpYamlError`.
#[repr(C)]
struct Error {
    problem: *const c_char,
    context: *const c_char,
    offset: u64,
    place: yaml_mark_t,
}

/// Owns what the last `Event` points into.
struct Parser {
    state: MaybeUninit<yaml_parser_t>,
    event: MaybeUninit<yaml_event_t>,
    input: Vec<u8>,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_yaml_parser(text: *const u8, size: usize) -> Box<Parser> {
    unsafe {
        let input = bytes_at(text, size).to_vec();
        let mut parser =
            Box::new(Parser { state: MaybeUninit::zeroed(), event: MaybeUninit::zeroed(), input });
        let state = parser.state.as_mut_ptr();
        assert!(yaml_parser_initialize(state).ok);
        yaml_parser_set_input_string(state, parser.input.as_ptr(), size as u64);
        parser
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_yaml_free_parser(mut parser: Box<Parser>) {
    unsafe {
        yaml_event_delete(parser.event.as_mut_ptr());
        yaml_parser_delete(parser.state.as_mut_ptr());
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_yaml_parse(
    parser: &mut Parser,
    out: *mut Event,
    error: *mut Error,
) -> bool {
    unsafe {
        yaml_event_delete(parser.event.as_mut_ptr());
        let parsed = yaml_parser_parse(parser.state.as_mut_ptr(), parser.event.as_mut_ptr()).ok;
        let state = parser.state.assume_init_ref();
        let place = if state.context.is_null() { state.problem_mark } else { state.context_mark };
        let (problem, context) = (state.problem.cast(), state.context.cast());
        error.write(Error { problem, context, offset: state.problem_offset, place });
        out.write(flatten(parser.event.assume_init_ref()));
        parsed
    }
}

unsafe fn flatten(event: &yaml_event_t) -> Event {
    let (kind, start, end) = (event.type_ as u32, event.start_mark, event.end_mark);
    let blank = Event { kind, start, end, ..unsafe { mem::zeroed() } };
    let node = |anchor: *mut u8, tag: *mut u8, implicit, style| Event {
        anchor,
        tag,
        implicit,
        style,
        ..blank
    };
    let data = &event.data;
    unsafe {
        match event.type_ {
            YAML_STREAM_START_EVENT => Event { style: data.stream_start.encoding as u32, ..blank },
            YAML_DOCUMENT_START_EVENT => Event {
                version: data.document_start.version_directive,
                directives: data.document_start.tag_directives.start,
                directives_end: data.document_start.tag_directives.end,
                implicit: data.document_start.implicit,
                ..blank
            },
            YAML_DOCUMENT_END_EVENT => Event { implicit: data.document_end.implicit, ..blank },
            YAML_ALIAS_EVENT => Event { anchor: data.alias.anchor, ..blank },
            YAML_SCALAR_EVENT => {
                let scalar = data.scalar;
                Event {
                    value: scalar.value,
                    size: scalar.length,
                    quoted_implicit: scalar.quoted_implicit,
                    ..node(scalar.anchor, scalar.tag, scalar.plain_implicit, scalar.style as u32)
                }
            }
            YAML_SEQUENCE_START_EVENT => {
                let list = data.sequence_start;
                node(list.anchor, list.tag, list.implicit, list.style as u32)
            }
            YAML_MAPPING_START_EVENT => {
                let map = data.mapping_start;
                node(map.anchor, map.tag, map.implicit, map.style as u32)
            }
            _ => blank,
        }
    }
}

struct Emitter {
    state: MaybeUninit<yaml_emitter_t>,
    output: Vec<u8>,
}

unsafe fn collect_output(output: *mut c_void, bytes: *mut u8, size: u64) -> i32 {
    unsafe { (*output.cast::<Vec<u8>>()).extend_from_slice(bytes_at(bytes, size as usize)) };
    1
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_yaml_emitter(
    indent: i32,
    width: i32,
    canonical: bool,
) -> Box<Emitter> {
    let mut emitter = Box::new(Emitter { state: MaybeUninit::zeroed(), output: Vec::new() });
    let state = emitter.state.as_mut_ptr();
    unsafe {
        assert!(yaml_emitter_initialize(state).ok);
        yaml_emitter_set_output(state, collect_output, (&raw mut emitter.output).cast());
        yaml_emitter_set_unicode(state, true);
        yaml_emitter_set_indent(state, indent);
        yaml_emitter_set_width(state, width);
        yaml_emitter_set_canonical(state, canonical);
    }
    emitter
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_yaml_free_emitter(mut emitter: Box<Emitter>) {
    unsafe { yaml_emitter_delete(emitter.state.as_mut_ptr()) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sp_native_yaml_emit(
    emitter: &mut Emitter,
    event: &Event,
    out: *mut OwnedBytes,
) -> *const c_char {
    let mut built = MaybeUninit::zeroed();
    unsafe {
        let problem = if !build(event, built.as_mut_ptr()) {
            c"invalid event".as_ptr()
        } else if yaml_emitter_emit(emitter.state.as_mut_ptr(), built.as_mut_ptr()).ok {
            ptr::null()
        } else {
            emitter.state.assume_init_ref().problem.cast()
        };
        out.write(mem::take(&mut emitter.output).into());
        problem
    }
}

/// The choice of this number, or else the first.
fn numbered<Choice: Copy>(choices: &[Choice], number: u32) -> Choice {
    *choices.get(number as usize).unwrap_or(&choices[0])
}

unsafe fn build(event: &Event, out: *mut yaml_event_t) -> bool {
    const KINDS: [yaml_event_type_t; 11] = [
        YAML_NO_EVENT,
        YAML_STREAM_START_EVENT,
        YAML_STREAM_END_EVENT,
        YAML_DOCUMENT_START_EVENT,
        YAML_DOCUMENT_END_EVENT,
        YAML_ALIAS_EVENT,
        YAML_SCALAR_EVENT,
        YAML_SEQUENCE_START_EVENT,
        YAML_SEQUENCE_END_EVENT,
        YAML_MAPPING_START_EVENT,
        YAML_MAPPING_END_EVENT,
    ];
    const ENCODINGS: [yaml_encoding_t; 4] =
        [YAML_ANY_ENCODING, YAML_UTF8_ENCODING, YAML_UTF16LE_ENCODING, YAML_UTF16BE_ENCODING];
    const SCALARS: [yaml_scalar_style_t; 6] = [
        YAML_ANY_SCALAR_STYLE,
        YAML_PLAIN_SCALAR_STYLE,
        YAML_SINGLE_QUOTED_SCALAR_STYLE,
        YAML_DOUBLE_QUOTED_SCALAR_STYLE,
        YAML_LITERAL_SCALAR_STYLE,
        YAML_FOLDED_SCALAR_STYLE,
    ];
    const SEQUENCES: [yaml_sequence_style_t; 3] =
        [YAML_ANY_SEQUENCE_STYLE, YAML_BLOCK_SEQUENCE_STYLE, YAML_FLOW_SEQUENCE_STYLE];
    const MAPPINGS: [yaml_mapping_style_t; 3] =
        [YAML_ANY_MAPPING_STYLE, YAML_BLOCK_MAPPING_STYLE, YAML_FLOW_MAPPING_STYLE];

    let &Event { anchor, tag, implicit, style, .. } = event;
    let built = unsafe {
        match numbered(&KINDS, event.kind) {
            YAML_STREAM_START_EVENT => {
                yaml_stream_start_event_initialize(out, numbered(&ENCODINGS, style))
            }
            YAML_DOCUMENT_START_EVENT => yaml_document_start_event_initialize(
                out,
                event.version,
                event.directives,
                event.directives_end,
                implicit,
            ),
            YAML_DOCUMENT_END_EVENT => yaml_document_end_event_initialize(out, implicit),
            YAML_ALIAS_EVENT if !anchor.is_null() => yaml_alias_event_initialize(out, anchor),
            YAML_SCALAR_EVENT => yaml_scalar_event_initialize(
                out,
                anchor,
                tag,
                event.value,
                event.size as i32,
                implicit,
                event.quoted_implicit,
                numbered(&SCALARS, style),
            ),
            YAML_SEQUENCE_START_EVENT => {
                let style = numbered(&SEQUENCES, style);
                yaml_sequence_start_event_initialize(out, anchor, tag, implicit, style)
            }
            YAML_MAPPING_START_EVENT => {
                let style = numbered(&MAPPINGS, style);
                yaml_mapping_start_event_initialize(out, anchor, tag, implicit, style)
            }
            YAML_SEQUENCE_END_EVENT => yaml_sequence_end_event_initialize(out),
            YAML_MAPPING_END_EVENT => yaml_mapping_end_event_initialize(out),
            YAML_STREAM_END_EVENT => yaml_stream_end_event_initialize(out),
            _ => return false,
        }
    };
    built.ok
}
