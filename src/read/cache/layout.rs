//! Where one build of the JVM keeps each field. The values are in `formats/layouts/`.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Result;
use crate::model::typed::FormatVersion;
use crate::read::text;

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/layouts.rs"));

/// A distance in bytes from the start of a struct.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
pub(crate) struct Field(pub u16);

/// A position in the list of C++ classes whose vtables the file keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
pub(crate) struct VtableKind(pub u8);

/// Where one build of the JVM keeps each field in its AOT caches.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    #[serde(default, rename = "format_version")]
    _format_version: FormatVersion,
    pub(crate) name: String,
    pub(crate) header: Header,
    /// Absent for a JDK that records no training data.
    pub(crate) body: Option<Body>,
}

impl Layout {
    /// Reads a layout file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is no layout.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        text::load(path.as_ref(), Self::from_toml)
    }

    /// Parses the text of a layout file.
    ///
    /// # Errors
    ///
    /// If the text is no layout. The error has the line.
    pub fn from_toml(toml: &str) -> Result<Self> {
        text::parse_toml(toml)
    }

    /// Parsed one by one, so that a search stops paying at its match.
    pub(crate) fn built_in() -> impl Iterator<Item = Self> {
        let parse =
            |(_, text): &(&str, &str)| text::parse_toml(text).expect("a test parses each one");
        BUILT_IN.iter().map(parse)
    }

    /// What errors and `info` call it.
    pub fn name(&self) -> &str {
        &self.name
    }
}

macro_rules! tables {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Debug, Clone, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$attribute])* pub $field: $type),*
        }
    )*};
}

tables! {
    Header {
        version: u32,
        size: u16,
        /// The first two hold the objects.
        regions: Vec<String>,
        region_size: u8,
        jvm_ident: Field,
        /// The flags that `info` shows. One of one byte is a boolean.
        flags: BTreeMap<String, Flag>,
    }
    Flag { at: Field, size: u8 }
    Body {
        /// How many bytes one step of an offset is.
        offset_unit: u8,
        tables: Tables,
        vtables: Vtables,
        bytecodes: Bytecodes,
        profiles: Profiles,
        #[serde(rename = "FileMapHeader")] header: FileMapHeader,
        #[serde(rename = "MethodTrainingData")] method_record: MethodTrainingData,
        #[serde(rename = "CompileTrainingData")] compile_record: CompileTrainingData,
        #[serde(rename = "KlassTrainingData")] class_record: KlassTrainingData,
        #[serde(rename = "Method")] method: Method,
        #[serde(rename = "ConstMethod")] const_method: ConstMethod,
        #[serde(rename = "ConstantPool")] pool: ConstantPool,
        #[serde(rename = "ConstantPoolCache")] pool_cache: ConstantPoolCache,
        #[serde(rename = "ResolvedMethodEntry")] method_entry: ResolvedEntry,
        #[serde(rename = "ResolvedIndyEntry")] indy_entry: ResolvedEntry,
        #[serde(rename = "InstanceKlass")] class: InstanceKlass,
        #[serde(rename = "MethodCounters")] counters: MethodCounters,
        #[serde(rename = "MethodData")] method_data: MethodData,
        #[serde(rename = "AOTClassLocationConfig")] class_path: ClassLocationConfig,
        #[serde(rename = "AOTClassLocation")] class_location: ClassLocation,
    }
    Tables {
        /// Words from the serialized stream's tag -4 to the table of the built-in loaders' classes.
        classes: u16,
        /// Words from that tag to the training dictionary.
        training: u16,
    }
    Vtables {
        count: u8,
        constant_pool: VtableKind,
        instance_klasses: Vec<VtableKind>,
        array_klasses: Vec<VtableKind>,
        method: VtableKind,
        method_data: VtableKind,
        method_counters: VtableKind,
        klass_training_data: VtableKind,
        method_training_data: VtableKind,
        compile_training_data: VtableKind,
    }
    Bytecodes {
        invokehandle: u8,
        /// The Java opcode behind each of HotSpot's own, from 203 up.
        rewritten: Vec<u8>,
    }
    Profiles {
        /// Twice the number of reasons in a build with JVMCI, which counts traps in OSR code apart.
        trap_hist_size: u8,
        trap_reasons: Vec<String>,
        tags: BTreeMap<RecordKind, u8>,
    }
    FileMapHeader {
        requested_base_address: Field,
        serialized_data: Field,
        class_location_config: Field,
        type_profile_width: Field,
        bci_profile_width: Field,
    }
    MethodTrainingData {
        key: Field,
        holder: Field,
        last_toplevel_compiles: Field,
        highest_top_level: Field,
        level_mask: Field,
        final_counters: Field,
        final_profile: Field,
        invocation_count: Option<Field>,
        backedge_count: Option<Field>,
    }
    CompileTrainingData {
        method: Field,
        level: Field,
        compile_id: Field,
        init_deps: Field,
        init_deps_left: Field,
        inline_sizes: Field,
    }
    KlassTrainingData { key: Field, holder: Field }
    Method { const_method: Field, access_flags: Field, flags: Field, intrinsic_id: Field }
    ConstMethod {
        constants: Field,
        const_method_size: Field,
        flags: Field,
        code_size: Field,
        name_index: Field,
        signature_index: Field,
    }
    ConstantPool { tags: Field, cache: Field, pool_holder: Field }
    ConstantPoolCache { resolved_indy_entries: Field, resolved_method_entries: Field }
    ResolvedEntry { size: u8, cpool_index: Field }
    InstanceKlass {
        name: Field,
        super_klass: Field,
        access_flags: Field,
        misc_flags: Field,
        methods: Field,
        local_interfaces: Field,
    }
    MethodCounters { method: Field, invocation_counter: Field, backedge_counter: Field }
    MethodData {
        method: Field,
        nof_decompiles: Field,
        trap_hist: Field,
        invocation_counter: Field,
        backedge_counter: Field,
        data_size: Field,
        data: Field,
    }
    ClassLocationConfig { class_locations: Field, boot_classpath_end: Field, app_classpath_end: Field }
    ClassLocation { size: u16, path_length: Field }
}

/// The kinds of record in a profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RecordKind {
    Bit,
    Counter,
    Jump,
    TypeCheck,
    VirtualCall,
    Ret,
    Branch,
    Switch,
    TypedCall,
    TypedVirtualCall,
    ArrayStore,
    ArrayLoad,
    ReferenceCompare,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn built_in_layouts_parse_and_each_has_its_own_header() {
        let headers = Layout::built_in().map(|layout| (layout.header.version, layout.header.size));
        assert_eq!(headers.collect::<BTreeSet<_>>().len(), BUILT_IN.len());
    }
}
