// usage: gcrypt_peer CIPHER ecb|ctr|cbc encrypt|decrypt < INPUT > OUTPUT
// libgcrypt on up to a mebibyte, with the key and the IV of arm_instructions.py.
#include <gcrypt.h>
#include <stdio.h>

int main(int count, char** arguments) {
    static char data[1 << 20];
    const size_t size = fread(data, 1, sizeof data, stdin);
    if (count != 4 || !gcry_check_version(NULL)) {
        return 2;
    }
    const int cipher = gcry_cipher_map_name(arguments[1]);
    const int mode = strcmp(arguments[2], "ecb") == 0   ? GCRY_CIPHER_MODE_ECB
                     : strcmp(arguments[2], "ctr") == 0 ? GCRY_CIPHER_MODE_CTR
                                                        : GCRY_CIPHER_MODE_CBC;
    gcry_cipher_hd_t handle;
    return gcry_cipher_open(&handle, cipher, mode, 0) ||
           gcry_cipher_setkey(handle, "Twenty-four bytes of key", gcry_cipher_get_algo_keylen(cipher)) ||
           (arguments[3][0] == 'e' ? gcry_cipher_encrypt : gcry_cipher_decrypt)(handle, data, size, NULL, 0) ||
           fwrite(data, 1, size, stdout) != size;
}
