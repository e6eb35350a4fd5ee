//! A raw-Vulkan studio for procedural materials and worlds.
