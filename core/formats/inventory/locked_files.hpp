// For kinds of file that may or may not be encrypted: whether this one is. Each is called once the signature has
// fitted.
#pragma once

#include "formats/inventory/probe.hpp"

namespace lanecrypt::inventory {

bool has_zipcrypto_entry(Probe& zip);
bool has_aes_entry(Probe& zip);
bool is_locked_opendocument(Probe& zip);
bool is_locked_7z(Probe& file);
bool is_locked_rar(Probe& file);
bool is_locked_pdf(Probe& file);
bool is_locked_office(Probe& file);
bool is_locked_putty_key(Probe& file);
bool is_locked_pgp_key(Probe& file);
bool is_locked_android_backup(Probe& file);
bool has_jks_key(Probe& file);

} // namespace lanecrypt::inventory
