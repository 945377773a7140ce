/* The lanecrypt library for C, and for any language that can call C. Nothing here prints, prompts, exits or throws.
 *
 * Make an operation, give it settings and secrets, prepare it, and run it on any number of streams or messages.
 * Ownership: arguments are copied or used only during the call. Free what lanecrypt_new() and lanecrypt_many() give;
 * every other pointer belongs to the library.
 * Threads: one at a time may set an operation up. Once it is prepared, any number may run it at once.
 */
#ifndef LANECRYPT_H
#define LANECRYPT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* These are also the program's exit statuses. */
enum {
    LANECRYPT_OK = 0,
    LANECRYPT_BAD_DATA = 1, /* damaged, unrecognised, doubtful or failing a check */
    LANECRYPT_USAGE = 2,    /* a setting, secret or call that doesn't fit */
    LANECRYPT_IO = 3,       /* a callback failed, or memory ran out */
    LANECRYPT_WRONG_KEY = 4
};
enum { LANECRYPT_ENCRYPT = 0, LANECRYPT_DECRYPT = 1, LANECRYPT_VERIFY = 2, LANECRYPT_CONVERT = 3 };
/* Only LANECRYPT_CONVERT has a new side, which is the one that it writes. */
enum { LANECRYPT_MAIN = 0, LANECRYPT_NEW = 1 };

typedef struct lanecrypt_operation lanecrypt_operation;
typedef struct lanecrypt_results lanecrypt_results;

/* Gives up to `size` bytes and returns their number: 0 at the end, or -1 on failure. */
typedef ptrdiff_t (*lanecrypt_reader)(void* context, void* bytes, size_t size);
/* Takes all the bytes and returns 0, or else -1. */
typedef int (*lanecrypt_writer)(void* context, const void* bytes, size_t size);
typedef void (*lanecrypt_listener)(void* context, const char* text);

/* As in "1.0.0". */
const char* lanecrypt_version(void);
/* The names of a `kind`, from index 0 until NULL: "cipher", "format", "preset", "setting" or "switch". */
const char* lanecrypt_name(const char* kind, size_t index);
/* The cause of this thread's last failure, and the likely fix, which may be empty. They last until its next. */
const char* lanecrypt_error(void);
const char* lanecrypt_hint(void);

/* NULL on failure. Every call below then fails with LANECRYPT_USAGE. */
lanecrypt_operation* lanecrypt_new(int purpose);
/* Wipes its secrets. NULL is allowed. */
void lanecrypt_free(lanecrypt_operation* operation);

/* These return a status. The first failure among them is also the status of lanecrypt_prepare(). */
/* A name is the program's long option without its dashes, as in "cipher" or "new-cipher". A switch takes NULL. */
int lanecrypt_set(lanecrypt_operation* operation, const char* name, const char* value);
/* A side that is read may have several secrets, and tries each. An identity is the content of a private key's file. */
int lanecrypt_add_key(lanecrypt_operation* operation, int side, const void* bytes, size_t size);
int lanecrypt_add_passphrase(lanecrypt_operation* operation, int side, const void* bytes, size_t size);
int lanecrypt_add_identity(lanecrypt_operation* operation, const void* bytes, size_t size);
/* For each run. The default is 1, and 0 is one for each core. With more, callbacks come from other threads, and a read
 * may overlap a write. */
int lanecrypt_set_threads(lanecrypt_operation* operation, unsigned threads);
/* Calls never overlap. The context must last as long as the operation. */
int lanecrypt_on_warning(lanecrypt_operation* operation, lanecrypt_listener listen, void* context);
/* Finds the settings that don't fit. Nothing can be set after it. */
int lanecrypt_prepare(lanecrypt_operation* operation);

/* One message of any size, in bounded memory. After a failure, discard what was written. `write` may be NULL to verify.
 */
int lanecrypt_stream(const lanecrypt_operation* operation, lanecrypt_reader read, lanecrypt_writer write,
                     void* context);

/* `count` messages of up to 1 MiB each, which lie end to end in `bytes`. They share the lanes of the kernels.
 * Returns the status of the first that failed, if any. *results is NULL only if the call as a whole failed. */
int lanecrypt_many(const lanecrypt_operation* operation, const void* bytes, const size_t* sizes, size_t count,
                   lanecrypt_results** results);
/* What these return lasts until the results are freed. Result i is the bytes from offset i up to offset i + 1, and is
 * empty if its message failed. */
const unsigned char* lanecrypt_results_bytes(const lanecrypt_results* results);
const size_t* lanecrypt_results_offsets(const lanecrypt_results* results);
const unsigned char* lanecrypt_results_statuses(const lanecrypt_results* results);
/* NULL unless that message failed. */
const char* lanecrypt_results_error(const lanecrypt_results* results, size_t index);
/* NULL is allowed. */
void lanecrypt_results_free(lanecrypt_results* results);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
