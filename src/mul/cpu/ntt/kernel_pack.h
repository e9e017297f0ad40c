/* Five residues in four words, for files. Include a modular_*.h first.
 *
 * A reduced residue r has |r| <= p/2 + 1 < 2^49, so r + 2^50 is a natural number of 51 bits. These
 * are the low bits of the double r + 2^50 + 2^52. Four residues take the low 51 bits of a word
 * each, and the fifth is cut into the four fields of 13 bits above them.
 *
 * Each lane packs its own five, so only the instruction set that packed words can unpack them. */
#ifndef MILU_MUL_CPU_NTT_KERNEL_PACK_H
#define MILU_MUL_CPU_NTT_KERNEL_PACK_H

enum { PACK_BITS = 51, PACK_SPARE_BITS = 64 - PACK_BITS };

#define PACK_MASK ((UINT64_C(1) << PACK_BITS) - 1)
#define PACK_OFFSET (0x1p52 + 0x1p50)

VEC_INLINE ivec pack_field(const double *residues, struct modulus modulus) {
    vec reduced = mod_reduce(vec_load(residues), modulus);
    return vec_to_bits(vec_add(reduced, vec_broadcast(PACK_OFFSET))) & PACK_MASK;
}

VEC_INLINE vec unpack_field(ivec field) {
    ivec bits = (field & PACK_MASK) | vec_to_bits(vec_broadcast(0x1p52));
    return vec_sub(vec_from_bits(bits), vec_broadcast(PACK_OFFSET));
}

static void pack_residues(uint64_t *words, const double *residues, uint64_t count, uint64_t p) {
    struct modulus modulus = modulus_of((double)p);
    for (uint64_t group = 0; group < count / PACK_RESIDUES; group += VEC_LANES) {
        ivec fifth = pack_field(residues, modulus);
        residues += VEC_LANES;
#pragma GCC unroll 4
        for (unsigned i = 0; i < PACK_WORDS; i++, words += VEC_LANES, residues += VEC_LANES)
            ivec_store(words,
                       pack_field(residues, modulus) | fifth >> i * PACK_SPARE_BITS << PACK_BITS);
    }
}

static void unpack_residues(double *residues, const uint64_t *words, uint64_t count) {
    for (uint64_t group = 0; group < count / PACK_RESIDUES; group += VEC_LANES) {
        double *place_of_fifth = residues;
        ivec fifth = ivec_broadcast(0);
        residues += VEC_LANES;
#pragma GCC unroll 4
        for (unsigned i = 0; i < PACK_WORDS; i++, words += VEC_LANES, residues += VEC_LANES) {
            ivec word = ivec_load(words);
            fifth |= word >> PACK_BITS << i * PACK_SPARE_BITS;
            vec_store(residues, unpack_field(word));
        }
        vec_store(place_of_fifth, unpack_field(fifth));
    }
}

#endif
