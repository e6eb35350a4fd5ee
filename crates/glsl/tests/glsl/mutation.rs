//! Random damage to good shaders gives a shader or a placed error, and never a panic.

use fastrand::Rng;
use vkmarble_glsl::{Compiler, Executable, Workarounds};

use crate::support::*;

/// Set `GLSL_MUTATIONS` for a longer run.
const DEFAULT_ROUNDS: u64 = 1500;

const SEEDS: [(&str, &str); 4] = [
    ("a.frag", "#version 450
        #define MIX( a , b ) mix ( a , b , 0.5 )
        layout ( location = 0 ) in Block { vec3 normal ; flat int kind ; } block ;
        layout ( location = 0 ) out vec4 color ;
        layout ( binding = 1 ) uniform sampler3D noise ;
        layout ( push_constant ) uniform Params { float gain , bias ; /* hint */ bool on ; } ;
        struct Light { vec3 at ; float power [ 2 ] ; } ;
        float shine ( Light light , int i ) { return light . power [ i ] * light . at [ i ] ; }
        void main ( ) {
        #if defined ( MIX ) && 1
            Light light = Light ( block . normal , float [ ] ( gain , bias ) ) ;
        #endif
            switch ( block . kind ) { case 1 : discard ; default : break ; }
            color = on ? MIX ( texture ( noise , light . at ) , vec4 ( 1 ) ) : vec4 ( shine ( light , 1 ) ) ;
        }"),
    ("a.vert", "layout ( binding = 0 ) uniform Frame { mat4 view ; vec2 size ; } frame ;
        layout ( location = 0 ) in vec3 position ;
        layout ( location = 1 ) out vec2 corners [ 2 ] ;
        void main ( ) { corners [ gl_VertexIndex ] = frame . size ; gl_Position = frame . view * vec4 ( position , 1 ) ; }"),
    ("a.comp", "layout ( constant_id = 0 ) const int N = 4 ;
        layout ( local_size_x = 8 , local_size_y_id = 1 ) in ;
        layout ( binding = 1 , r32f ) uniform image2D field ;
        shared uint counts [ N * 2 ] ;
        void main ( ) {
            for ( int i = 0 ; i < N ; i ++ ) atomicAdd ( counts [ i ] , 1u ) ;
            barrier ( ) ;
            imageStore ( field , ivec2 ( gl_GlobalInvocationID ) , vec4 ( counts [ 0 ] ) ) ;
        }"),
    ("a.frag", "const mat2 TURN = mat2 ( 0 , 1 , - 1 , 0 ) ;
        void mainImage ( out vec4 o , vec2 u ) { o . xy = TURN * u / iResolution . xy + dFdy ( iTime ) ; }"),
];

const INSERTIONS: &str = "\n \n# ## \\\n /* */ // \" \0 é { } ( ) [ ] [] ; , = 0 -1 2147483647 1e39 \
    #include #define #else #extension struct const uniform buffer in out inout void double mat3 \
    bool uint sampler2D main return flat layout";

fn mutated(source: &str, rng: &mut Rng) -> Vec<u8> {
    let mut words: Vec<&str> = source.split(' ').filter(|word| !word.is_empty()).collect();
    let insertions: Vec<&str> = INSERTIONS.split(' ').collect();
    for _ in 0..rng.usize(1..=2) {
        let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
        let insertion = insertions[rng.usize(..insertions.len())];
        match rng.u8(..6) {
            0 => drop(words.remove(at)),
            1 => words.swap(at, other),
            2 => words[at] = words[other],
            3 => words[at] = insertion,
            4 => words.insert(at, words[other]),
            _ => words.insert(at, insertion),
        }
    }
    let mut bytes = words.join(" ").into_bytes();
    let at = rng.usize(..bytes.len());
    match rng.u8(..12) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        _ => {}
    }
    bytes
}

#[test]
fn damaged_shaders_never_panic() {
    for (path, source) in SEEDS {
        accepted(path, source);
    }
    let rounds =
        std::env::var("GLSL_MUTATIONS").map_or(DEFAULT_ROUNDS, |text| text.parse().unwrap());
    let mut compiler = Compiler::new(&[]);
    let mut survivors = 0;
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let (path, source) = SEEDS[rng.usize(..SEEDS.len())];
        let bytes = mutated(source, &mut rng);
        match folder(path, &bytes).compile_with(&mut compiler, path) {
            Ok(shader) => {
                let executable = Executable::new(&shader, Workarounds::ALL);
                executable.unwrap_or_else(|errors| panic!("seed {seed}: {errors}"));
                survivors += 1;
            }
            Err(errors) => {
                let text = vkmarble_glsl::decode(&bytes)
                    .replace("\r\n", "\n")
                    .replace('\r', "\n");
                assert!(
                    !errors.to_string().contains("report it"),
                    "seed {seed}: {errors}"
                );
                let place = errors.0[0].place.as_ref().unwrap();
                let line = text
                    .lines()
                    .nth(place.line as usize - 1)
                    .unwrap_or_default();
                assert!(line.starts_with(&place.source), "seed {seed}: {errors}");
                assert!(
                    errors.to_string().starts_with(path),
                    "seed {seed}: {errors}"
                );
            }
        }
    }
    assert!((1..rounds).contains(&survivors), "{survivors} survived");
}
