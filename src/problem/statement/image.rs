//! Reads the images that a statement shows. Only files below the problem's folder are ever read.

use std::path::{Component, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use roxmltree::{Attribute, Document, Node, ParsingOptions};

use crate::problem::{Problem, first_free_name, plain_name, read_at_most, with_unix_line_ends};

const MAX_MEGABYTES: usize = 8;

const MEDIA_TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

/// An image file of a problem.
pub struct Image {
    /// The image's name in an archive, where all images are in one folder.
    pub name: String,
    pub bytes: Vec<u8>,
    pub path: PathBuf,
    media_type: &'static str,
    /// A PNG file with the same stem in the same folder.
    twin: Option<Box<Image>>,
}

impl Image {
    /// Reads the file at `path` below the problem's folder, or says why it cannot. It gets a name
    /// that none of the `others` has.
    pub fn read(problem: &Problem, path: &Path, others: &[Image]) -> Result<Image, String> {
        let own = plain_name(&path.file_stem().unwrap_or_default().to_string_lossy(), "picture");
        let stem = first_free_name(&own, |stem| {
            let mut stems = others.iter().filter_map(|other| other.name.split('.').next());
            !stems.any(|other| other.eq_ignore_ascii_case(stem))
        });
        let mut image = Image::read_as(problem, path, &stem)?;
        if image.in_common_format(None).is_none() {
            image.twin =
                Image::read_as(problem, &path.with_extension("png"), &stem).ok().map(Box::new);
        }
        Ok(image)
    }

    fn read_as(problem: &Problem, path: &Path, stem: &str) -> Result<Image, String> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let Some(&(_, media_type)) = MEDIA_TYPES.iter().find(|(known, _)| *known == extension)
        else {
            return Err("is not a PNG, JPEG, GIF, WebP or SVG file".into());
        };
        let file = problem.root.join(path);
        if problem.is_left_through_a_link(&file.path) {
            return Err("leaves the problem's folder through a link".into());
        }
        let mut bytes = read_at_most(&file, MAX_MEGABYTES)
            .map_err(|error| format!("is missing or unfit: {}", error.cause))?;
        if extension == "svg" && str::from_utf8(&bytes).is_ok() {
            bytes = with_unix_line_ends(&bytes);
        }
        let name = format!("{stem}.{extension}");
        Ok(Image { name, bytes, path: path.into(), media_type, twin: None })
    }

    /// Returns this image if it is a PNG or JPEG file or has the `other` extension, and otherwise
    /// its twin.
    pub fn in_common_format(&self, other: Option<&str>) -> Option<&Image> {
        let is_common = ["image/png", "image/jpeg"].contains(&self.media_type);
        let is_other = other.is_some_and(|other| self.name.ends_with(other) && self.is_passive());
        if is_common || is_other { Some(self) } else { self.twin.as_deref() }
    }

    /// Whether an image neither runs a script nor loads another file. Judges refuse an SVG that
    /// does.
    fn is_passive(&self) -> bool {
        if self.media_type != "image/svg+xml" {
            return true;
        }
        let text = String::from_utf8_lossy(&self.bytes);
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        Document::parse_with_options(&text, options)
            .is_ok_and(|document| document.descendants().all(is_passive_node))
    }

    pub fn data_uri(&self) -> String {
        format!("data:{};base64,{}", self.media_type, BASE64_STANDARD.encode(&self.bytes))
    }
}

fn is_passive_node(node: Node) -> bool {
    let is_internal = |target: &str| {
        let target = target.trim_start_matches(['"', '\'', ' ']);
        target.starts_with('#') || target.starts_with("data:")
    };
    let is_passive_css = |css: &str| {
        let css = css.to_lowercase();
        !css.contains("@import") && css.split("url(").skip(1).all(is_internal)
    };
    let is_passive_attribute = |attribute: Attribute| {
        match (attribute.name().to_lowercase().as_str(), attribute.value()) {
            (name, _) if name.starts_with("on") => false,
            ("href" | "src", target) => is_internal(target),
            // An animation can give an element a handler or a link.
            ("attributename", name) => !name.starts_with("on") && !name.ends_with("href"),
            (_, value) => is_passive_css(value),
        }
    };
    let name = node.tag_name().name().to_lowercase();
    !["script", "handler", "iframe", "embed", "object"].contains(&name.as_str())
        && node.pi().is_none_or(|instruction| instruction.target != "xml-stylesheet")
        && node.text().is_none_or(is_passive_css)
        && node.attributes().all(is_passive_attribute)
}

pub fn is_on_the_web(address: &str) -> bool {
    ["http://", "https://"].iter().any(|start| address.starts_with(start))
}

/// Resolves an address that appears in a file in `folder`. Both are relative to the problem's
/// folder.
pub fn path_of(address: &str, folder: &Path) -> Result<PathBuf, String> {
    let decoded = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    let mut path = folder.to_owned();
    for component in Path::new(&*decoded).components() {
        match component {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return Err("leaves the problem's folder".into()),
        }
    }
    Ok(path)
}
