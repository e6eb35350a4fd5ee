// The marble scene's own fragment shader, on a surface that wobble.vert has moved. The path leads
// from the library to that scene, so it also works in a copy of this folder.
#include <vkmarble/../marble/marble.frag>
