"""The MAGE scan's loops over time as Triton kernels: one launch for each pass over a batch.

A step is short, so fetching the recurrent weights would be most of it. They stay in registers from the first token to
the last. A program holds the weights of `UNITS` units and reads `ROWS` rows in one direction. A narrow layer is one
program wide. A wider one is split into `PARTS` programs, which exchange one vector a step through the GPU's cache.

An edge adds a unit of one state to the same unit of a later memory, so each program follows edges for its own units.
Both passes gather and neither scatters, so results repeat exactly. `scan.interface` explains the four runs of `gates`.

    HIDDEN, SEQUENTIAL, CARRIES_MEAN, AVERAGES_SLICES    as in `StateLayout`
    SLOTS           the whole states in a memory, which is SLOTS × HIDDEN wide
    TYPE_STARTS     where each edge type's slice starts in the memory; empty if every edge fills all of it
    DEPTH           HIDDEN, rounded up to a power of two

Every tensor of a step is [ROWS, UNITS], even where it is the same for all units: Triton moves values between threads
wherever shapes differ. Loops are `while`, since its interpreter cannot take a loaded value as the end of a `range`.
"""

try:  # The `try` keeps transformers from demanding Triton before it loads a checkpoint's code.
    import triton
    import triton.language as tl
    from triton.language import constexpr, tensor
except ImportError as error:
    raise ImportError("the GPU scan needs Triton") from error

# One compiled kernel serves every batch, and is the one that was tried on first use. Weights of unknown alignment are
# dealt out one unit to a thread, as the step's other values are, and not four.
_kernel = triton.jit(
    do_not_specialize=["batch_size", "num_steps", "num_entries"], do_not_specialize_on_alignment=["weight"]
)


@triton.jit
def _rows_from(first_row: tensor, ROWS: constexpr, UNITS: constexpr) -> tensor:
    """A single row is a scalar, and so is all that follows from it."""
    rows = first_row
    if ROWS > 1:
        rows = first_row + tl.broadcast_to(tl.arange(0, ROWS)[:, None], (ROWS, UNITS))
    return rows


@triton.jit
def _largest(by_row: tensor) -> tensor:
    if len(by_row.shape) > 0:
        by_row = tl.max(by_row)
    return by_row


@triton.jit
def _load_weights(
    weight: tensor, units: tensor, HIDDEN: constexpr, DEPTH: constexpr, INPUTS: constexpr, OUTPUTS: constexpr
) -> tl.tuple:
    """This program's units of a matrix of INPUTS × OUTPUTS square blocks, each as [1, DEPTH, UNITS], row by row."""
    depths = tl.arange(0, DEPTH)[None, :, None]
    places = weight + depths * OUTPUTS * HIDDEN + units[:, None, :]
    mask = (depths < HIDDEN) & (units[:, None, :] < HIDDEN)
    blocks = ()
    for block in tl.static_range(INPUTS * OUTPUTS):
        offset = (block // OUTPUTS * OUTPUTS * HIDDEN + block % OUTPUTS) * HIDDEN
        blocks += (tl.load(places + offset, mask=mask, other=0.0),)
    return blocks


@triton.jit
def _multiply(vectors: tl.tuple, blocks: tl.tuple, output: constexpr) -> tensor:
    """One block of the product of `vectors`, each [ROWS, DEPTH], and the matrix from `_load_weights`."""
    OUTPUTS: constexpr = len(blocks) // len(vectors)
    products = vectors[0][:, :, None] * blocks[output]
    for index in tl.static_range(1, len(vectors)):
        products += vectors[index][:, :, None] * blocks[index * OUTPUTS + output]
    return tl.sum(products, 1)


@triton.jit
def _wait_for_parts(counter: tensor, arrivals: tensor, PARTS: constexpr) -> tensor:
    """Wait until all parts have stored this step's values. Returns `arrivals`, the counter's target, moved on."""
    arrivals += PARTS
    tl.debug_barrier()
    tl.atomic_add(counter, 1, sem="release")
    while tl.atomic_add(counter, 0, sem="acquire") < arrivals:
        pass
    tl.debug_barrier()
    return arrivals


@triton.jit
def _load_from_parts(starts: tensor, is_active: tensor, HIDDEN: constexpr, DEPTH: constexpr) -> tensor:
    """[ROWS, DEPTH]. Other processors wrote most of it, so the load goes past this one's own cache."""
    depths = tl.arange(0, DEPTH)[None, :]
    return tl.load(starts + depths, mask=is_active & (depths < HIDDEN), other=0.0, cache_modifier=".cg")


@triton.jit
def _load_entries(edge_starts: tensor, position: tensor, is_active: tensor) -> tl.tuple:
    """Where a token's edges start and end. `edge_starts` points at those of the row's first token in one direction."""
    first = tl.load(edge_starts + 2 * position, mask=is_active, other=0)
    return first, tl.load(edge_starts + 2 * position + 1, mask=is_active, other=0)


@triton.jit
def _types_of(columns: tensor, TYPE_STARTS: constexpr) -> tensor:
    """The edge type that fills each of these columns of the memory, or -1."""
    column_types = tl.full(columns.shape, -1, tl.int32)
    for edge_type in tl.static_range(len(TYPE_STARTS)):
        column_types = tl.where(columns >= TYPE_STARTS[edge_type], edge_type, column_types)
    return column_types


@triton.jit
def _load_shares(fan_ins: tensor, key: tensor, units: tensor, mask: tensor, TYPE_STARTS: constexpr) -> tensor:
    """One over the number of edges that meet in each unit of a sliced memory. `key` counts through the whole batch."""
    unit_types = _types_of(units, TYPE_STARTS)
    fan_in = tl.load(fan_ins + key * len(TYPE_STARTS) + unit_types, mask=mask & (unit_types >= 0), other=1)
    return 1.0 / tl.maximum(fan_in.to(tl.float32), 1.0)


@triton.jit
def _add_edges(
    total: tensor, table: tensor, stride: constexpr, columns: tensor, entries: tl.tuple, edges: tl.tuple,
    TYPE_STARTS: constexpr,
) -> tensor:  # fmt: skip
    """Add what a token's edges bring to these `columns` of the memory. `table` points at the row's first token."""
    entry, end = entries
    sources, types, is_unit = edges
    column_types = _types_of(columns, TYPE_STARTS)

    remaining = _largest(end - entry)
    while remaining > 0:
        has_edge = entry < end
        source = tl.load(sources + entry, mask=has_edge, other=0)
        is_brought = has_edge & is_unit
        if len(TYPE_STARTS) > 0:
            is_brought &= column_types == tl.load(types + entry, mask=has_edge, other=0)
        total += tl.load(table + source * stride, mask=is_brought, other=0.0)
        entry += 1
        remaining -= 1
    return total


@triton.jit
def _load_runs(starts: tensor, mask: tensor, HIDDEN: constexpr, COUNT: constexpr) -> tl.tuple:
    runs = ()
    for run in tl.static_range(COUNT):
        runs += (tl.load(starts + run * HIDDEN, mask=mask, other=0.0),)
    return runs


@triton.jit
def _store_runs(starts: tensor, runs: tl.tuple, mask: tensor, HIDDEN: constexpr) -> None:
    for run in tl.static_range(len(runs)):
        tl.store(starts + run * HIDDEN, runs[run], mask=mask)


@triton.jit
def _sum_runs(runs: tl.tuple) -> tensor:
    total = runs[0]
    for run in tl.static_range(1, len(runs)):
        total += runs[run]
    return total


@_kernel
def forward_kernel(
    gates: tensor, memories: tensor, states: tensor, initial_state: tensor,
    weight: tensor, input_bias: tensor, candidate_bias: tensor,
    lengths: tensor, edge_starts: tensor, sources: tensor, types: tensor, fan_ins: tensor, counters: tensor,
    batch_size: tensor, num_steps: tensor, num_entries: tensor,
    HIDDEN: constexpr, SEQUENTIAL: constexpr, CARRIES_MEAN: constexpr, SLOTS: constexpr, TYPE_STARTS: constexpr,
    DEPTH: constexpr, DIRECTIONS: constexpr, ROWS: constexpr, UNITS: constexpr, PARTS: constexpr,
    COUNTER_STRIDE: constexpr, AVERAGES_SLICES: constexpr,
) -> None:  # fmt: skip
    """Complete `gates`, which come with W x, and fill `memories` and `states`. `weight` is U, transposed."""
    direction = tl.program_id(2).to(tl.int64)
    stride = 1 - 2 * direction
    units = tl.program_id(1) * UNITS + tl.arange(0, UNITS)[None, :]
    blocks = _load_weights(weight + direction * 3 * SLOTS * HIDDEN * HIDDEN, units, HIDDEN, DEPTH, SLOTS, 3)
    units = tl.broadcast_to(units, (ROWS, UNITS))
    is_unit = units < HIDDEN
    biases = _load_runs(input_bias + direction * 3 * HIDDEN + units, is_unit, HIDDEN, 3)
    memory_term_bias = tl.load(candidate_bias + direction * HIDDEN + units, mask=is_unit, other=0.0)
    counter = counters + (direction * tl.num_programs(0) + tl.program_id(0)) * COUNTER_STRIDE
    arrivals = tl.zeros((), tl.int64)

    first_row = tl.program_id(0).to(tl.int64) * ROWS
    while first_row < batch_size:
        rows = _rows_from(first_row, ROWS, UNITS)
        lanes = direction * batch_size + rows
        length = tl.load(lengths + rows, mask=rows < batch_size, other=0)
        first_position = direction * (length - 1)
        row_gates = gates + lanes * num_steps * 4 * HIDDEN + units
        row_memories = memories + lanes * num_steps * SLOTS * HIDDEN + units
        row_states = states + (rows * num_steps * DIRECTIONS + direction) * HIDDEN + units
        row_edge_starts = edge_starts + rows * (2 * num_steps + 1) + direction
        edges = (sources + rows * num_entries, types + rows * num_entries, is_unit)

        state = tl.load(initial_state + lanes * HIDDEN + units, mask=(length > 0) & is_unit, other=0.0)
        input_terms = _load_runs(row_gates + first_position * 4 * HIDDEN, (length > 0) & is_unit, HIDDEN, 3)
        entries = _load_entries(row_edge_starts, first_position, length > 0)
        longest = _largest(length)
        step = 0
        while step < longest:
            position = first_position + stride * step
            is_stored = (step < length) & is_unit
            # What the next step needs is asked for now, so that it arrives while this one is computed.
            has_next = step + 1 < length
            next_input_terms = _load_runs(row_gates + (position + stride) * 4 * HIDDEN, has_next & is_unit, HIDDEN, 3)
            next_entries = _load_entries(row_edge_starts, position + stride, has_next)
            if AVERAGES_SLICES:
                key = 2 * (rows * num_steps + position) + direction
                shares = _load_shares(fan_ins, key, units, is_stored, TYPE_STARTS)

            memory = ()
            for slot in tl.static_range(SLOTS):
                columns = slot * HIDDEN + units
                sequential = tl.where(is_unit & (columns < SEQUENTIAL), state, 0.0)
                memory += (
                    _add_edges(sequential, row_states, DIRECTIONS * HIDDEN, columns, entries, edges, TYPE_STARTS),
                )
            if AVERAGES_SLICES:
                memory = (memory[0] * shares,)
            _store_runs(row_memories + position * SLOTS * HIDDEN, memory, is_stored, HIDDEN)
            carried = _sum_runs(memory)
            if CARRIES_MEAN:
                carried /= (entries[1] - entries[0] + 1).to(tl.float32)
            if PARTS > 1:
                arrivals = _wait_for_parts(counter, arrivals, PARTS)
                tokens, is_active = _tokens_at(step, first_row, lengths, batch_size, num_steps, ROWS)
                memory = ()
                for slot in tl.static_range(SLOTS):
                    memory += (_load_from_parts(memories + (tokens * SLOTS + slot) * HIDDEN, is_active, HIDDEN, DEPTH),)

            reset = tl.sigmoid(input_terms[0] + biases[0] + _multiply(memory, blocks, 0))
            update = tl.sigmoid(input_terms[1] + biases[1] + _multiply(memory, blocks, 1))
            memory_term = memory_term_bias + _multiply(memory, blocks, 2)
            candidate = 2 * tl.sigmoid(2 * (input_terms[2] + biases[2] + reset * memory_term)) - 1  # tanh
            state = carried + update * (candidate - carried)

            tl.store(row_states + position * DIRECTIONS * HIDDEN, state, mask=is_stored)
            tl.debug_barrier()  # Later edges read this state, and every thread has read the W x that goes now.
            _store_runs(row_gates + position * 4 * HIDDEN, (reset, update, candidate, memory_term), is_stored, HIDDEN)
            input_terms = next_input_terms
            entries = next_entries
            step += 1
        first_row += tl.num_programs(0) * ROWS


@triton.jit
def _tokens_at(
    step: tensor, first_row: tensor, lengths: tensor, batch_size: tensor, num_steps: tensor, ROWS: constexpr
) -> tl.tuple:
    """The rows' tokens at a step, numbered through the directions and the batch, and whether they exist: [ROWS, 1]."""
    direction = tl.program_id(2).to(tl.int64)
    rows = first_row + tl.arange(0, ROWS)[:, None]
    length = tl.load(lengths + rows, mask=rows < batch_size, other=0)
    position = direction * (length - 1) + (1 - 2 * direction) * step
    return (direction * batch_size + rows) * num_steps + position, step < length


@triton.jit
def _load_saved(
    tables: tl.tuple, position: tensor, mask: tensor, HIDDEN: constexpr, SLOTS: constexpr, DIRECTIONS: constexpr
) -> tl.tuple:
    """What the backward pass reads of one token: its gates, its memory, and the gradient of its output."""
    row_gates, row_memories, row_state_grads = tables
    token_gates = _load_runs(row_gates + position * 4 * HIDDEN, mask, HIDDEN, 4)
    memory = _load_runs(row_memories + position * SLOTS * HIDDEN, mask, HIDDEN, SLOTS)
    return token_gates, memory, tl.load(row_state_grads + position * DIRECTIONS * HIDDEN, mask=mask, other=0.0)


@_kernel
def backward_kernel(
    gates: tensor, memories: tensor, state_grads: tensor,
    gate_grads: tensor, memory_grads: tensor, initial_grads: tensor, weight: tensor,
    lengths: tensor, edge_starts: tensor, sources: tensor, types: tensor, fan_ins: tensor, counters: tensor,
    batch_size: tensor, num_steps: tensor, num_entries: tensor,
    HIDDEN: constexpr, SEQUENTIAL: constexpr, CARRIES_MEAN: constexpr, SLOTS: constexpr, TYPE_STARTS: constexpr,
    DEPTH: constexpr, DIRECTIONS: constexpr, ROWS: constexpr, UNITS: constexpr, PARTS: constexpr,
    COUNTER_STRIDE: constexpr, AVERAGES_SLICES: constexpr,
) -> None:  # fmt: skip
    """Fill `gate_grads`, `memory_grads` and `initial_grads`. `weight` is U."""
    direction = tl.program_id(2).to(tl.int64)
    stride = 1 - 2 * direction
    units = tl.program_id(1) * UNITS + tl.arange(0, UNITS)[None, :]
    blocks = _load_weights(weight + direction * 3 * SLOTS * HIDDEN * HIDDEN, units, HIDDEN, DEPTH, 3, SLOTS)
    units = tl.broadcast_to(units, (ROWS, UNITS))
    is_unit = units < HIDDEN
    counter = counters + (direction * tl.num_programs(0) + tl.program_id(0)) * COUNTER_STRIDE
    arrivals = tl.zeros((), tl.int64)

    first_row = tl.program_id(0).to(tl.int64) * ROWS
    while first_row < batch_size:
        rows = _rows_from(first_row, ROWS, UNITS)
        lanes = direction * batch_size + rows
        length = tl.load(lengths + rows, mask=rows < batch_size, other=0)
        first_position = direction * (length - 1)
        row_gate_grads = gate_grads + lanes * num_steps * 4 * HIDDEN + units
        row_memory_grads = memory_grads + lanes * num_steps * SLOTS * HIDDEN + units
        arriving_starts = edge_starts + rows * (2 * num_steps + 1) + direction
        leaving_starts = arriving_starts + stride  # Those that arrive in the other direction.
        edges = (sources + rows * num_entries, types + rows * num_entries, is_unit)
        tables = (
            gates + lanes * num_steps * 4 * HIDDEN + units,
            memories + lanes * num_steps * SLOTS * HIDDEN + units,
            state_grads + (rows * num_steps * DIRECTIONS + direction) * HIDDEN + units,
        )

        # The rows end together, at their first tokens. Until a short one begins, its gradients are zero.
        step = _largest(length) - 1
        is_longest = (step >= 0) & (step < length)
        saved = _load_saved(tables, first_position + stride * step, is_longest & is_unit, HIDDEN, SLOTS, DIRECTIONS)
        leaving = _load_entries(leaving_starts, first_position + stride * step, is_longest)
        sequential_grad = tl.zeros((ROWS, UNITS), tl.float32)
        while step >= 0:
            position = first_position + stride * step
            is_stored = (step < length) & is_unit
            has_next = (step >= 1) & (step <= length)
            next_saved = _load_saved(tables, position - stride, has_next & is_unit, HIDDEN, SLOTS, DIRECTIONS)
            next_leaving = _load_entries(leaving_starts, position - stride, has_next)
            if AVERAGES_SLICES:
                key = 2 * (rows * num_steps + position) + direction
                shares = _load_shares(fan_ins, key, units, is_stored, TYPE_STARTS)

            token_gates, memory, output_grad = saved
            reset, update, candidate, memory_term = token_gates
            state_grad = output_grad + sequential_grad
            for slot in tl.static_range(SLOTS):
                table = row_memory_grads + slot * HIDDEN
                columns = slot * HIDDEN + units
                state_grad = _add_edges(state_grad, table, SLOTS * HIDDEN, columns, leaving, edges, TYPE_STARTS)
            carried = _sum_runs(memory)
            carried_grad = state_grad * (1 - update)
            if CARRIES_MEAN:
                first, end = _load_entries(arriving_starts, position, step < length)
                carried /= (end - first + 1).to(tl.float32)
                carried_grad /= (end - first + 1).to(tl.float32)
            candidate_grad = state_grad * update * (1 - candidate * candidate)
            update_grad = state_grad * update * (1 - update) * (candidate - carried)
            memory_term_grad = candidate_grad * reset
            reset_grad = memory_term_grad * memory_term * (1 - reset)

            runs = (reset_grad, update_grad, candidate_grad, memory_term_grad)
            _store_runs(row_gate_grads + position * 4 * HIDDEN, runs, is_stored, HIDDEN)
            projection_grads = (reset_grad, update_grad, memory_term_grad)
            if PARTS > 1:
                arrivals = _wait_for_parts(counter, arrivals, PARTS)
                tokens, is_active = _tokens_at(step, first_row, lengths, batch_size, num_steps, ROWS)
                token_grads = gate_grads + tokens * 4 * HIDDEN
                projection_grads = (
                    _load_from_parts(token_grads, is_active, HIDDEN, DEPTH),
                    _load_from_parts(token_grads + HIDDEN, is_active, HIDDEN, DEPTH),
                    _load_from_parts(token_grads + 3 * HIDDEN, is_active, HIDDEN, DEPTH),
                )

            memory_grad = ()
            for slot in tl.static_range(SLOTS):
                memory_grad += (carried_grad + _multiply(projection_grads, blocks, slot),)
            if AVERAGES_SLICES:
                memory_grad = (memory_grad[0] * shares,)
            _store_runs(row_memory_grads + position * SLOTS * HIDDEN, memory_grad, is_stored, HIDDEN)
            tl.debug_barrier()  # The edges of earlier tokens read this gradient.
            sequential_grad = tl.where(units < SEQUENTIAL, memory_grad[0], 0.0)
            saved = next_saved
            leaving = next_leaving
            step -= 1

        tl.store(initial_grads + lanes * HIDDEN + units, sequential_grad, mask=(rows < batch_size) & is_unit)
        first_row += tl.num_programs(0) * ROWS
