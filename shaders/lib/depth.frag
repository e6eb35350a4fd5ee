#version 450
// The stock fragment shader of a draw into a depth image alone. The rasteriser does all the work.

void main() {}
