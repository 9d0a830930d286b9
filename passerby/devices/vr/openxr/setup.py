"""From nothing to an OpenXR session that draws with our GL context."""

import ctypes
import sys
from typing import Any

import moderngl
import xr

from passerby.errors import HeadsetFault
from passerby.render.gl.context import has_display, raw_gl
from passerby.render.gl.gpu_choice import how_to_choose

OPENGL, EYE_GAZE = "XR_KHR_opengl_enable", "XR_EXT_eye_gaze_interaction"
TRACKERS = "XR_HTCX_vive_tracker_interaction"
HANDS, HAND_SOURCES = "XR_EXT_hand_tracking", "XR_EXT_hand_tracking_data_source"
STEREO = xr.ViewConfigurationType.PRIMARY_STEREO


def create_instance() -> tuple[Any, set[str]]:
    """An instance, and the extensions that it uses."""
    offered = {e.extension_name.decode() for e in xr.enumerate_instance_extension_properties()}
    if OPENGL not in offered:
        raise HeadsetFault(
            "The active OpenXR runtime has no OpenGL. Start SteamVR, and use --runtime openvr."
        )
    used = offered & {OPENGL, EYE_GAZE, TRACKERS, HANDS}
    if HANDS in used:
        used |= offered & {HAND_SOURCES}
    info = xr.InstanceCreateInfo(
        application_info=xr.ApplicationInfo("Passerby", api_version=xr.Version(1, 0, 0)),
        enabled_extension_names=sorted(used),
    )
    return xr.create_instance(info), used


def has_eye_tracker(instance: Any, system: Any) -> bool:
    """Whether the headset has one. Runtimes list the extension either way."""
    eyes = xr.SystemEyeGazeInteractionPropertiesEXT()
    _read_properties(instance, system, eyes)
    return bool(eyes.supports_eye_gaze_interaction)


def has_hand_tracking(instance: Any, system: Any) -> bool:
    hands = xr.SystemHandTrackingPropertiesEXT()
    _read_properties(instance, system, hands)
    return bool(hands.supports_hand_tracking)


def create_session(instance: Any, system: Any, window: Any, gl: moderngl.Context) -> Any:
    least = xr.get_opengl_graphics_requirements_khr(instance, system).min_api_version_supported
    major, minor = divmod(gl.version_code // 10, 10)
    if (major, minor) < (least.major, least.minor):
        raise HeadsetFault(
            f"The OpenXR runtime needs OpenGL {least.major}.{least.minor}, and "
            f"{gl.info['GL_RENDERER']} offers {major}.{minor}. Update its driver. "
            f"If there is a faster GPU: {how_to_choose()}"
        )
    binding = _graphics_binding(window)
    return xr.create_session(instance, xr.SessionCreateInfo(system_id=system, next=binding))


def create_swapchain(session: Any, size: tuple[int, int]) -> tuple[Any, list[int]]:
    """A swapchain and its textures. Any format but sRGB would be taken as linear, and look pale."""
    colours = raw_gl().GL_SRGB8_ALPHA8
    if colours not in list(xr.enumerate_swapchain_formats(session)):
        raise HeadsetFault("The OpenXR runtime takes no sRGB pictures. Use --runtime openvr.")
    uses = xr.SwapchainUsageFlags
    info = xr.SwapchainCreateInfo(
        usage_flags=uses.COLOR_ATTACHMENT_BIT | uses.TRANSFER_DST_BIT | uses.SAMPLED_BIT,
        format=colours,
        sample_count=1,
        width=size[0],
        height=size[1],
        face_count=1,
        array_size=1,
        mip_count=1,
    )
    swapchain = xr.create_swapchain(session, info)
    images = xr.enumerate_swapchain_images(swapchain, xr.SwapchainImageOpenGLKHR)
    return swapchain, [image.image for image in images]


def _read_properties(instance: Any, system: Any, extension: Any) -> None:
    properties = xr.SystemProperties(next=extension)
    xr.raw_functions.xrGetSystemProperties(instance, system, ctypes.byref(properties))


def _graphics_binding(window: Any) -> Any:
    if sys.platform == "win32":
        from pyglet.gl import wgl

        binding = xr.GraphicsBindingOpenGLWin32KHR()
        _set_pointers(binding, h_dc=wgl.wglGetCurrentDC(), h_glrc=wgl.wglGetCurrentContext())
        return binding
    if not has_display():
        raise HeadsetFault("OpenXR needs an X11 display, or XWayland. Start from your desktop.")
    from pyglet.gl import glx

    context, config = window.context, window.context.config
    binding = xr.GraphicsBindingOpenGLXlibKHR(
        visualid=config.get_visual_info().visualid, glx_drawable=glx.glXGetCurrentDrawable()
    )
    _set_pointers(
        binding,
        x_display=context.x_display,
        glx_fbconfig=config.fbconfig,
        glx_context=context.glx_context,
    )
    return binding


def _set_pointers(structure: Any, **pointers: Any) -> None:
    """Set a structure's handles, for which pyglet and pyopenxr each have their own types."""
    for name, pointer in pointers.items():
        address = ctypes.cast(pointer, ctypes.c_void_p).value
        offset = getattr(type(structure), name).offset
        ctypes.c_void_p.from_buffer(structure, offset).value = address
