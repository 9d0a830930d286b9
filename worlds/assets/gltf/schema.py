"""The parts of glTF 2.0, and of its extensions, that we read. An index of -1 means none."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field

from worlds.assets.model import REPEAT

Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**40)]
Index: TypeAlias = Annotated[int, Meta(ge=-1, le=2**31)]
Number: TypeAlias = Annotated[float, Meta(ge=-1e12, le=1e12)]
Triple: TypeAlias = tuple[Number, Number, Number]
Quadruple: TypeAlias = tuple[Number, Number, Number, Number]
Extensions: TypeAlias = dict[str, Any]
WHITE = (1.0, 1.0, 1.0, 1.0)


class Entry(Struct, rename="camel", kw_only=True):
    name: str | None = None
    extensions: Extensions = {}
    extras: Any = None


class Buffer(Entry):
    uri: str | None = None


class View(Entry):
    buffer: Index
    byte_length: Count
    byte_offset: Count = 0
    byte_stride: Annotated[int, Meta(ge=0, le=256)] = 0


class PackedView(View, kw_only=True):
    count: Count
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


class Stored(Entry):
    buffer_view: Index = -1
    byte_offset: Count = 0
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126] = 5126


class Sparse(Entry):
    count: Count
    indices: Stored
    values: Stored


class Accessor(Stored, kw_only=True):
    count: Count
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(Entry):
    attributes: dict[str, Index]
    indices: Index = -1
    material: Index = -1
    mode: int = 4
    targets: list[dict[str, Any]] = []


class Mesh(Entry):
    primitives: list[Primitive] = []
    weights: list[Number] = []


class Node(Entry):
    children: list[Index] = []
    mesh: Index = -1
    skin: Index = -1
    weights: list[Number] = []
    matrix: Annotated[list[Number], Meta(min_length=16, max_length=16)] | None = None
    translation: Triple = (0.0, 0.0, 0.0)
    rotation: Quadruple = (0.0, 0.0, 0.0, 1.0)
    scale: Triple = (1.0, 1.0, 1.0)


class Instancing(Entry):
    attributes: dict[str, Index] = {}


class Visibility(Entry):
    visible: bool = True


class Scene(Entry):
    nodes: list[Index] = []


class Skin(Entry):
    joints: Annotated[list[Index], Meta(min_length=1)]
    inverse_bind_matrices: Index = -1


class TextureUse(Entry):
    index: Index = -1
    tex_coord: int = 0


class TextureTransform(Entry):
    offset: tuple[Number, Number] = (0.0, 0.0)
    rotation: Number = 0.0
    scale: tuple[Number, Number] = (1.0, 1.0)
    tex_coord: int | None = None


class BaseColour(Entry):
    base_color_factor: Quadruple = WHITE
    base_color_texture: TextureUse = field(default_factory=TextureUse)


class Diffuse(Entry):
    diffuse_factor: Quadruple = WHITE
    diffuse_texture: TextureUse = field(default_factory=TextureUse)


class Transmission(Entry):
    transmission_factor: Number = 0.0
    transmission_texture: TextureUse = field(default_factory=TextureUse)


class EmissiveStrength(Entry):
    emissive_strength: Number = 1.0


class Material(Entry):
    pbr_metallic_roughness: BaseColour = field(default_factory=BaseColour)
    emissive_factor: Triple = (0.0, 0.0, 0.0)
    emissive_texture: TextureUse | None = None
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Number = 0.5
    double_sided: bool = False


class Texture(Entry):
    source: Index = -1
    sampler: Index = -1


class Sampler(Entry):
    mag_filter: int = 0
    wrap_s: Literal[10497, 33071, 33648] = REPEAT
    wrap_t: Literal[10497, 33071, 33648] = REPEAT


class Image(Buffer):
    buffer_view: Index = -1


class Target(Entry):
    path: str
    node: Index = -1


class Pointer(Entry):
    pointer: str = ""


class Channel(Entry):
    sampler: Index
    target: Target


class Curve(Entry):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Entry):
    channels: list[Channel] = []
    samplers: list[Curve] = []


class Asset(Entry):
    version: str = "2.0"


class Header(Entry):
    asset: Asset = field(default_factory=Asset)


class Gltf(Entry):
    extensions_required: list[str] = []
    extensions_used: list[Any] | None = None
    scene: Index = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    materials: list[Material] = []
    textures: list[Texture] = []
    samplers: list[Sampler] = []
    images: list[Image] = []
    animations: list[Animation] = []
    accessors: list[Accessor] = []
    buffer_views: list[View] = []
    buffers: list[Buffer] = []
