export uniform float f(uniform float a){return a*a;}
