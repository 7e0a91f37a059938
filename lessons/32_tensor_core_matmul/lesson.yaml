title: Fast, and right to three digits
problem: matmul_tensor
size: 1100x1000x64
more_sizes: [2x3x66001]
starter: {stage: result, finding: wrong-result}
efficiency: [bank-conflict, uncoalesced, low-reuse]
