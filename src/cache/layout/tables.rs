//! The tables of a layout file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::Field;

/// A position in the list of C++ classes whose vtables the file keeps.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub(crate) struct VtableKind(pub u8);

/// Where an object points to an array, and how many bytes an element has.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ArrayField(pub Field, pub u8);

macro_rules! tables {
    ($($(#[$renamed:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$renamed])*
        pub(crate) struct $name {
            $($(#[$attribute])* pub $field: $type),*
        }
    )*};
}

tables! {
    #[schemars(rename = "Header")]
    HeaderTable {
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
        #[serde(default)] bits: Bits,
        #[serde(rename = "InlineSize", default)] size_entry: InlineSizeEntry,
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
        /// Without it, the sources and sizes of classes are unavailable.
        contents: Option<ContentsTable>,
    }
    #[schemars(rename = "Contents")]
    ContentsTable {
        /// Words from the serialized stream's tag -4 to the table of symbols.
        symbol_table: u16,
        #[serde(rename = "Klass")] class: Klass,
        /// By the size of a ConstantPool, which differs between updates of one release.
        pool_arrays: BTreeMap<String, Vec<ArrayField>>,
        pool_cache_arrays: Vec<ArrayField>,
        #[serde(rename = "Sizes")] sizes: Sizes,
        #[serde(rename = "Fields")] fields: OtherFields,
        /// Without it, the heap's bytes are unattributed.
        #[serde(rename = "Heap")] heap: Option<Heap>,
    }

    Klass {
        /// The size of an InstanceKlass, without the tables that follow it.
        size: Field,
        path_index: Field,
        vtable_length: Field,
        annotations: Field,
        package: Field,
        constants: Field,
        record_components: Field,
        oop_map_length: Field,
        itable_length: Field,
        /// In an array class, the class of its innermost elements.
        element_class: Field,
        arrays: Vec<ArrayField>,
    }

    Sizes {
        counters: Field,
        class_record: Field,
        method_record: Field,
        compile_record: Field,
    }

    OtherFields {
        /// In a ConstMethod.
        stack_map: Field,
        /// In a MethodData.
        profile_size: Field,
        /// In a PackageEntry.
        module: Field,
        /// In a ModuleEntry.
        module_name: Field,
        /// In an AOTClassLocation.
        manifest_length: Field,
    }

    Heap {
        /// In a Klass.
        layout_helper: Field,
        /// In the file's header, from JDK 26: the offset of a streamed heap's forwarding table.
        streamed: Option<Field>,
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
        /// The Java opcode behind each of HotSpot's own, from 203 up. Empty if they are not known.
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
        /// Not used. Layout files of the first release have it.
        #[serde(rename = "init_deps_left", skip_serializing)] _init_deps_left: Option<Field>,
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
    ResolvedEntry { size: Field, cpool_index: Field }
    InlineSizeEntry { size: Field, value: Field, callee: Field }
    Bits {
        /// In InstanceKlass.misc_flags, counted from 0.
        boot_loader: Field,
        platform_loader: Field,
        app_loader: Field,
        /// In Method.flags.
        force_inline: Field,
        dont_inline: Field,
        /// In ConstMethod.flags.
        has_line_numbers: Field,
    }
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
    ClassLocation {
        size: u16,
        path_length: Field,
        /// If it is given, it checks the two ends above.
        group: Option<Field>,
    }
}

/// Layout files of the first release have no table `bits`.
impl Default for Bits {
    fn default() -> Self {
        Self {
            boot_loader: Field(7),
            platform_loader: Field(8),
            app_loader: Field(9),
            force_inline: Field(11),
            dont_inline: Field(12),
            has_line_numbers: Field(0),
        }
    }
}

/// Layout files of the first release have no table `InlineSize`.
impl Default for InlineSizeEntry {
    fn default() -> Self {
        Self { size: Field(24), value: Field(0), callee: Field(8) }
    }
}

/// The kinds of record in a profile.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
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
