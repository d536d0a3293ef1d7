//! The stated limits. `docs/limits.md` lists them for users.

pub const TEXT_LENGTH: usize = 100_000;
pub const NAME_LENGTH: usize = 200;
/// Brackets or operators within one another. Deep recursion would kill the WebAssembly instance.
pub const NESTING: usize = 200;
/// Operations on unknowns, once functions are expanded. An operation on a vector counts once.
pub const OPERATIONS: usize = 2_000;
/// Pieces of syntax visited while expanding functions, which can grow exponentially.
pub const EXPANSION: usize = 200_000;
pub const VECTOR_LENGTH: usize = 200_000;
/// Numbers in all the vectors of a formula together.
pub const ELEMENTS: usize = 20_000_000;
/// Numbers that are worked through to fold a formula's constants. A repeated vector counts each time.
pub const FOLDED_NUMBERS: usize = 50_000_000;
/// Entries that depend on the unknowns, in all the `[…]` of a formula together.
pub const LISTED_TERMS: usize = 5_000;
pub const COLUMNS: usize = 10_000;
/// The least arithmetic that one iteration of all the chains can take, in the units of `Program::cost`.
pub const ITERATION_WORK: u64 = 100_000_000_000;
/// The points that one iteration of training passes through the network, times its weights.
pub const TRAINING_WORK: u64 = 20_000_000_000;
/// Operations in one iteration of one chain's code, where adding two numbers counts 1.
pub const CODE_OPERATIONS: usize = 300_000_000;
/// Numbers in all the vectors of one chain's code.
pub const CODE_NUMBERS: usize = 10_000_000;
pub const UNKNOWNS: usize = 1_000;
pub const CHAINS: usize = 10_000;
pub const LEAPFROGS: usize = 10_000;
/// Doublings of a NUTS trajectory.
pub const TREE_DEPTH: usize = 15;
/// Temperatures in parallel tempering.
pub const RUNGS: usize = 200;
/// The M of rejection sampling, which is its proposals for each draw.
pub const REJECTION_BOUND: u64 = 10_000;
/// Iterations of warm-up, and iterations in one call of `step`.
pub const ITERATIONS: usize = 1_000_000_000;
/// Values that the draw store holds before it thins.
pub const STORED_VALUES: usize = 5_000_000;
/// Bins, grid cells or points along one side of a plot.
pub const PLOT_RESOLUTION: usize = 2_048;
pub const NETWORK_WIDTH: usize = 128;
pub const NETWORK_DEPTH: usize = 6;
pub const STROKES: usize = 2_000;
/// In all the strokes of a painting together.
pub const PAINTED_POINTS: usize = 100_000;
pub const LANGEVIN_STEPS: usize = 10_000;
/// Draws from an energy-based model in one call.
pub const MODEL_DRAWS: usize = 1_000_000;
/// Those draws times their Langevin steps.
pub const LANGEVIN_WORK: usize = 100_000_000;
/// Training iterations that a run replays to make its target.
pub const REPLAYED_ITERATIONS: usize = 1_000_000;
