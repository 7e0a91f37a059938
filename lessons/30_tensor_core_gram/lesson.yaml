title: Tensor cores kept waiting
problem: gram_device
size: 11684x48
more_sizes: [67x19, 67x57, 67x101, 2x1537]
starter: {stage: efficiency, finding: bank-conflict}
efficiency: [bank-conflict, idle-gpu]
