"""Draws a Shadertoy shader with Mesa's OpenGL ES, and prints the milliseconds of a frame: peer.py FILE WIDTH HEIGHT FRAMES."""

import ctypes
import os
import statistics
import sys
import time
from pathlib import Path

EGL_OPENGL_ES_API, EGL_CONTEXT_MAJOR_VERSION, EGL_NONE = 0x30A0, 0x3098, 0x3038
VERTEX_SHADER, FRAGMENT_SHADER, LINK_STATUS = 0x8B31, 0x8B30, 0x8B82
FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT0, RGBA8, TRIANGLES = 0x8D40, 0x8D41, 0x8CE0, 0x8058, 4

COVER = "void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }"
BEFORE = "precision highp float; uniform vec3 iResolution; uniform float iTime; out vec4 shown;\n"
AFTER = "\nvoid main() { mainImage(shown, gl_FragCoord.xy); }"


def make_context() -> ctypes.CDLL:
    os.environ["EGL_PLATFORM"] = "surfaceless"
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetDisplay.restype = ctypes.c_void_p
    egl.eglCreateContext.restype = ctypes.c_void_p
    display = ctypes.c_void_p(egl.eglGetDisplay(None))
    egl.eglInitialize(display, None, None)
    egl.eglBindAPI(EGL_OPENGL_ES_API)
    attributes = (ctypes.c_int * 3)(EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE)
    context = ctypes.c_void_p(egl.eglCreateContext(display, None, None, attributes))
    if not egl.eglMakeCurrent(display, None, None, context):
        sys.exit("EGL has no context without a surface")
    return ctypes.CDLL("libGLESv2.so.2")


def make_program(gl: ctypes.CDLL, code: str) -> int:
    program: int = gl.glCreateProgram()
    for stage, text in {VERTEX_SHADER: COVER, FRAGMENT_SHADER: BEFORE + code + AFTER}.items():
        shader, source = gl.glCreateShader(stage), ctypes.c_char_p(f"#version 300 es\n{text}".encode())
        gl.glShaderSource(shader, 1, ctypes.byref(source), None)
        gl.glCompileShader(shader)
        gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    is_linked = ctypes.c_int()
    gl.glGetProgramiv(program, LINK_STATUS, ctypes.byref(is_linked))
    if not is_linked.value:
        sys.exit("OpenGL refuses the shader")
    return program


def main() -> None:
    width, height, frames = map(int, sys.argv[2:])
    gl = make_context()
    program = make_program(gl, Path(sys.argv[1]).read_text())
    gl.glUseProgram(program)
    gl.glBindRenderbuffer(RENDERBUFFER, 1)
    gl.glRenderbufferStorage(RENDERBUFFER, RGBA8, width, height)
    gl.glBindFramebuffer(FRAMEBUFFER, 1)
    gl.glFramebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, 1)
    gl.glViewport(0, 0, width, height)
    gl.glUniform3f(gl.glGetUniformLocation(program, b"iResolution"), *map(ctypes.c_float, (width, height, 1)))

    times: list[float] = []
    for frame in range(frames):
        start = time.perf_counter()
        gl.glUniform1f(gl.glGetUniformLocation(program, b"iTime"), ctypes.c_float(frame / 60))
        gl.glDrawArrays(TRIANGLES, 0, 3)
        gl.glFinish()
        times.append(1e3 * (time.perf_counter() - start))
    print(statistics.median(times))


main()
