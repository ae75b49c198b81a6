//! What `bench` searches. Changing a position changes every personality's signature.

pub const CHESS: &[&str] = &[
    // Openings, from engine games with random first moves
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "rnbqkb1r/pp3pp1/4pn1p/2pp4/2PP4/5NP1/PP2PPBP/RNBQK2R w KQkq - 2 6",
    "rnbq1rk1/pp2bppp/3p1n2/2p1p3/4P3/P1NP1NP1/1PP2PBP/R1BQK2R b KQ - 0 7",
    "r3kb1r/p1p1ppp1/2n4p/3n1b2/2pP4/7P/PP1BPPP1/RN2KBNR w KQkq - 2 9",
    "r2qkbnr/p1n3pp/1pp1pp2/2PpP3/1P1Pb1PP/P4P2/8/RNBQKBNR b KQkq - 0 10",
    // Chess960
    "1nr1kbbr/pp1p1ppp/4pq2/2p5/5P2/2P1B3/PP1PP1PP/NNRQKB1R w KQkq - 0 5",
    // Middlegames
    "rn2k2r/1bppqppp/pp1b4/3Pp3/1PP1nP2/P4NP1/6BP/RNBQ1K1R w kq - 1 12",
    "r3k2r/1pqnbp1p/p1pp2p1/4P2n/4PP2/1BN1B3/PPP1QP1P/1K1R2R1 b kq - 0 14",
    "2r2rk1/1b1p1ppp/pqn1p3/2b5/Q3P1n1/P4N2/1P2BPPP/R1BN1RK1 w - - 13 16",
    "r2r2k1/pB2ppbp/q5p1/7P/5Nb1/1QPnB3/PP3PP1/R4K1R b - - 2 18",
    "rb2n1k1/pb2qpp1/4r2p/4p3/2PpN3/3P1B1P/1P1B1PP1/R2QR1K1 w - - 0 21",
    "5rk1/4pp1p/pq4p1/n2p2Pn/Pp1N1P1P/1Pr1P3/2PNQ2R/1K2R3 b - - 4 23",
    "4r1k1/1p2qn1p/p2p2p1/P1p5/4P3/2P5/4QBPP/R5K1 w - - 1 26",
    "r4bk1/2Qn1p2/6pp/3q4/p7/2B4P/PP3PPN/4R1K1 b - - 3 29",
    "3q1k2/3pn1b1/1r1N1p2/pp5Q/6p1/1P6/5PPP/3RR2K b - - 0 36",
    // Tactics: the side to move wins material
    "r1b1k2r/5ppp/p3p3/1p6/1b2n3/4BN2/PP2BPPP/R2R2K1 w kq - 1 17",
    "r1q3k1/1p2n3/5p2/pBPp4/Q2Pp1rp/4P3/P4P1B/R6K w - - 2 27",
    "r1b2rk1/ppq2pbp/6p1/2Bpp2n/4P3/7P/PPQ1BPPN/R2R2K1 b - - 2 19",
    "2rn1k2/1pr2p2/p3p1p1/3P3p/P3P1B1/2q3P1/5PP1/2RQ1RK1 b - - 1 30",
    "5q1k/4p3/7p/4n3/3b2BP/2NP3Q/1PP3P1/2BK4 b - - 0 30",
    // Mates and threats of mate
    "5r1k/1p3p1p/p4N2/8/8/8/r4PRP/6RK w - - 0 1",
    "r2r2k1/pp4pp/8/6N1/8/8/PP2Q1PP/2q2B1K w - - 0 1",
    "r1b2rk1/pp3p1p/2n2PpQ/q7/8/2P2R2/P5PP/R5K1 b - - 0 1",
    // Endgames
    "2b5/1p5p/5kp1/1P6/2B1n3/3NP2P/2R2PP1/1r4K1 w - - 7 33",
    "2N5/2k4p/B5p1/4Kp1n/5P2/4P3/5P1P/4b3 w - - 8 41",
    "8/5pk1/R5p1/P6p/7P/r5P1/5PK1/8 w - - 0 40",
    "8/1P4k1/6p1/3Q3p/1q5P/6P1/5PK1/8 b - - 92 120",
    // Zugzwang, pawn races and en passant
    "8/8/1p1k4/pP3p2/P2Kp1p1/4P1P1/5P2/8 w - - 12 51",
    "8/8/8/2Kp4/3Pk3/8/7P/8 b - - 0 1",
    "8/5pk1/8/1pP3P1/8/8/p7/2K4R w - b6 0 2",
    // Known endings: KPK, KBNK, a lone king, and a dead draw one capture away
    "8/8/3k4/8/8/2K5/4P3/8 w - - 0 1",
    "8/8/8/4k3/8/8/1N6/K4B2 w - - 0 1",
    "8/8/2k5/8/8/5K2/8/6R1 w - - 0 1",
    "8/8/4kn2/8/3P4/2B2K2/8/8 b - - 0 1",
];

pub const LOS_ALAMOS: &[&str] = &[
    "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1",
    "r1qknr/ppp1pp/2np2/2P3/PP1PPP/RNQKNR w - - 1 3",
    "r1qk1r/p1pp1p/np2pn/1P1NP1/P1PP1P/RNQK1R b - - 2 5",
    "r2k1r/pq1npp/1pp3/3PP1/PPQ1NP/R2K1R w - - 0 9",
    "1k1r2/pp2qp/2n1p1/1QP3/P2NPP/3RK1 b - - 3 14",
    "3rk1/1p3p/p3p1/2N3/PP2PP/2R1K1 w - - 0 18",
    "2k3/p3p1/1p4/1P2P1/P4P/3K2 w - - 0 24",
    "3k2/1P4/6/4p1/r5/2RK2 b - - 0 30",
    "6/2k3/6/6/3K2/R5 w - - 0 40",
];
