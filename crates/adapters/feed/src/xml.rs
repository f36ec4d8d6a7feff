//! XML one record at a time. A document type is passed over: nothing is fetched, and no entity of
//! the document's own is expanded.

use std::io::{self, BufRead, Read, Take};

use quick_xml::{
    XmlVersion,
    escape::resolve_predefined_entity,
    events::{BytesStart, Event},
};
use serde::{Deserialize, Serialize};
use shopwright_domain::text;

use crate::{
    input::{MAX_RECORD_BYTES, Text, line_breaks, record_too_long},
    row::blank_is_none,
};

const MAX_DEPTH: usize = 64;
const MAX_ELEMENTS_PER_RECORD: usize = 500_000;
/// Markup inside these is part of their text.
const PROSE: [&str; 4] = ["description", "summary", "content", "Описание"];

/// An element, named without its namespace prefix.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) has_prefix: bool,
    pub(crate) line: usize,
    attributes: Vec<(String, String)>,
    text: String,
    pub(crate) children: Vec<Element>,
}

impl Element {
    /// Its trimmed text, unless that is blank.
    pub(crate) fn text(&self) -> Option<&str> {
        let text = self.text.trim();
        // Some exports escape the marker along with the text.
        let inner = text.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
        blank_is_none(inner.unwrap_or(text))
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).and_then(|(_, it)| blank_is_none(it))
    }

    /// The elements at `path` below it, such as `Цены/Цена`.
    pub(crate) fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |level, name| {
            level.into_iter().flat_map(|it| &it.children).filter(|it| it.name == name).collect()
        })
    }

    /// The first text at `path`.
    pub(crate) fn get(&self, path: &str) -> Option<&str> {
        let (name, below) = path.split_once('/').map_or((path, None), |(a, b)| (a, Some(b)));
        let mut named = self.children.iter().filter(|child| child.name == name);
        named.find_map(|child| below.map_or_else(|| child.text(), |below| child.get(below)))
    }

    pub(crate) fn owned(&self, path: &str) -> Option<String> {
        self.get(path).map(String::from)
    }

    pub(crate) fn texts(&self, path: &str) -> Vec<String> {
        self.all(path).into_iter().filter_map(Self::text).map(String::from).collect()
    }
}

pub(crate) struct Document<'a> {
    reader: quick_xml::Reader<Take<Box<dyn BufRead + 'a>>>,
    buffer: Vec<u8>,
    line: usize,
    /// The names of the elements that are open.
    open: Vec<String>,
    /// The root, without its content.
    pub(crate) root: Element,
}

enum Step {
    Open(Element),
    Text(String),
    Close,
    End,
}

impl<'a> Document<'a> {
    /// Reads up to the root's start tag.
    pub(crate) fn open(text: Text<'a>) -> io::Result<Self> {
        if text.head.starts_with(b"<?") && !text.head.starts_with(b"<?xml") {
            let fix = "give the URL at which the site serves it";
            return Err(io::Error::other(format!("this is the PHP source of an export; {fix}")));
        }
        let line = text.first_line;
        let mut reader = quick_xml::Reader::from_reader(text.read_as_declared()?.take(0));
        let config = reader.config_mut();
        config.expand_empty_elements = true;
        config.allow_dangling_amp = true;
        let mut document =
            Self { reader, buffer: Vec::new(), line, open: Vec::new(), root: Element::default() };
        let root = document.next(|_, _| false)?;
        document.root = root.ok_or_else(|| io::Error::other("the XML has no element"))?;
        Ok(document)
    }

    /// The next element. It comes with its content if `is_record` says so of its parent's name and
    /// its own; otherwise its children come next.
    pub(crate) fn next(
        &mut self,
        is_record: impl Fn(&str, &str) -> bool,
    ) -> io::Result<Option<Element>> {
        loop {
            self.reader.get_mut().set_limit(MAX_RECORD_BYTES as u64);
            match self.step()? {
                Step::Open(mut element) => {
                    let parent = self.open.iter().rev().nth(1).map_or("", String::as_str);
                    if is_record(parent, &element.name) {
                        self.fill(&mut element, &mut MAX_ELEMENTS_PER_RECORD.clone())?;
                    }
                    return Ok(Some(element));
                }
                // What a server appends to a finished document is not part of it.
                Step::Close if self.open.is_empty() => return Ok(None),
                Step::End => return Ok(None),
                Step::Text(_) | Step::Close => {}
            }
        }
    }

    fn fill(&mut self, element: &mut Element, elements_left: &mut usize) -> io::Result<()> {
        let depth = self.open.len();
        let is_prose = PROSE.contains(&element.name.as_str());
        loop {
            match self.step()? {
                Step::Open(mut child) if !is_prose => {
                    let left = elements_left.checked_sub(1);
                    *elements_left = left.ok_or_else(|| record_too_long(element.line))?;
                    self.fill(&mut child, elements_left)?;
                    element.children.push(child);
                }
                Step::Text(text) if element.text.is_empty() => element.text = text,
                Step::Text(text) if element.children.is_empty() => element.text.push_str(&text),
                Step::Close | Step::End if self.open.len() < depth => return Ok(()),
                Step::Text(_) => {}
                _ => element.text.push(' '),
            }
        }
    }

    fn step(&mut self) -> io::Result<Step> {
        self.buffer.clear();
        let line = self.line;
        let fault =
            |cause: &str| io::Error::other(format!("line {line}: {}", text::line(cause, 200)));
        let step = match self.reader.read_event_into(&mut self.buffer) {
            Ok(Event::Start(tag)) => element(&tag, line).map(Step::Open),
            Ok(Event::End(_)) => Ok(Step::Close),
            Ok(Event::Text(text)) => Ok(Step::Text(text.into_inner().into_owned())),
            Ok(Event::CData(text)) => Ok(Step::Text(text.into_inner().into_owned())),
            Ok(Event::GeneralRef(reference)) => {
                let character = reference.resolve_char_ref().ok().flatten().map(String::from);
                let name = reference.into_inner();
                let known =
                    character.or_else(|| resolve_predefined_entity(&name).map(String::from));
                Ok(Step::Text(known.unwrap_or_else(|| format!("&{name};"))))
            }
            Ok(Event::Eof) if self.open.is_empty() => Ok(Step::End),
            Ok(Event::Eof) => Err("the file is cut off: it ends inside an element".into()),
            Ok(_) => Ok(Step::Text(String::new())),
            Err(quick_xml::Error::Io(error)) => return Err(io::Error::other(error.to_string())),
            Err(error) => Err(format!("the XML is broken or cut off: {error}")),
        };
        self.line += line_breaks(&self.buffer);
        if self.reader.get_ref().limit() == 0 {
            return Err(record_too_long(line));
        }
        match step.as_ref().map_err(|cause| fault(cause))? {
            Step::Open(_) if self.open.len() == MAX_DEPTH => {
                return Err(fault(&format!("elements are nested over the limit of {MAX_DEPTH}")));
            }
            Step::Open(element) => self.open.push(element.name.clone()),
            Step::Close => drop(self.open.pop()),
            Step::Text(_) | Step::End => {}
        }
        step.map_err(io::Error::other)
    }
}

fn element(tag: &BytesStart<'_>, line: usize) -> Result<Element, String> {
    let mut attributes = Vec::new();
    // The check for repeated names takes time by the square of their number.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| format!("the XML is broken: {error}"))?;
        let value =
            attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
        attributes.push((attribute.key.local_name().into_inner().to_owned(), value.into_owned()));
    }
    let (name, prefix) = tag.name().decompose();
    let name = name.into_inner().to_owned();
    Ok(Element { name, has_prefix: prefix.is_some(), line, attributes, ..Element::default() })
}
