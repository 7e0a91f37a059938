title: Sipping from a fire hose
problem: vecmat_device
size: 1000x1000
more_sizes: [7x301, 9x135169]
starter: {stage: efficiency, finding: idle-gpu}
efficiency: [idle-gpu, uncoalesced]
