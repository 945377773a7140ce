// CMS, PKCS #7 and S/MIME (RFC 5652, 5083 and 8551): enveloped, authenticated-enveloped and encrypted data. Read only.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::cms {

extern const Format format;

} // namespace lanecrypt::cms
