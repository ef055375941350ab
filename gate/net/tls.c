#include "gate/net/tls.h"

#include <openssl/err.h>
#include <string.h>

#include "cli/console.h"

/* By the first of OpenSSL's errors, which is the root of the rest. Returns false. */
static bool complain_of_file(const char *role, const char *path)
{
    unsigned long error = ERR_peek_error();
    int reason = ERR_GET_REASON(error);
    const char *cause = ERR_reason_error_string(error);
    if (ERR_SYSTEM_ERROR(error))
        cause = strerror(reason);
    else if ((ERR_GET_LIB(error) == ERR_LIB_PEM && reason == PEM_R_NO_START_LINE) ||
             ERR_GET_LIB(error) == ERR_LIB_OSSL_DECODER || !cause)
        cause = "it holds none in PEM form";
    complain("cannot read %s from %s: %s", role, path, cause);
    ERR_clear_error();
    return false;
}

/* OpenSSL would otherwise ask at the terminal, and stop the loop during a reload. */
static int refuse_passphrase(char *passphrase, int size, int is_writing, void *was_asked)
{
    (void)is_writing;
    if (size > 0)
        *passphrase = '\0';
    if (was_asked)
        *(bool *)was_asked = true;
    return -1;
}

static bool load_identity(SSL_CTX *tls, const tls_files *files)
{
    const char *key = files->key ? files->key : files->certificate;
    if (!files->certificate) {
        complain("TLS needs a certificate%s%s", key ? " for the key in " : "", key ? key : "");
        return false;
    }

    /* In this order a mismatch of any kind shows in the last step. */
    bool is_encrypted = false;
    SSL_CTX_set_default_passwd_cb(tls, refuse_passphrase);
    SSL_CTX_set_default_passwd_cb_userdata(tls, &is_encrypted);
    bool has_key = SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM) == 1;
    SSL_CTX_set_default_passwd_cb_userdata(tls, NULL);
    if (is_encrypted) {
        complain("the key in %s needs a passphrase; give one that has none", key);
        return false;
    }
    if (!has_key)
        return complain_of_file("a private key", key);
    if (SSL_CTX_use_certificate_chain_file(tls, files->certificate) != 1)
        return complain_of_file("a certificate", files->certificate);
    if (SSL_CTX_check_private_key(tls) != 1) {
        complain("the key in %s is not that of the certificate in %s", key, files->certificate);
        return false;
    }
    return true;
}

/* Each certificate in the file is trusted, be it a root or not. */
static bool load_authorities(SSL_CTX *tls, const char *path)
{
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(tls), X509_V_FLAG_PARTIAL_CHAIN);
    return SSL_CTX_load_verify_locations(tls, path, NULL) == 1 ||
           complain_of_file("certificate authorities", path);
}

static SSL_CTX *new_context(const SSL_METHOD *method)
{
    ERR_clear_error();
    SSL_CTX *tls = require(SSL_CTX_new(method));
    if (SSL_CTX_get_min_proto_version(tls) < TLS1_2_VERSION)
        SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
    return tls;
}

static SSL_CTX *keep_if(bool is_usable, SSL_CTX *tls)
{
    ERR_clear_error();
    if (is_usable)
        return tls;
    SSL_CTX_free(tls);
    return NULL;
}

static int choose_protocol(SSL *session, const unsigned char **chosen, unsigned char *size,
                           const unsigned char *offered, unsigned offered_size, void *unused)
{
    (void)session;
    (void)unused;
    static const unsigned char spoken[] = "\x02h2\x08http/1.1";
    int result = SSL_select_next_proto((unsigned char **)chosen, size, spoken, sizeof spoken - 1,
                                       offered, offered_size);
    return result == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

SSL_CTX *new_server_tls(const tls_files *files)
{
    static const unsigned char name[] = "proflint";
    SSL_CTX *tls = new_context(TLS_server_method());
    SSL_CTX_set_options(tls, SSL_OP_CIPHER_SERVER_PREFERENCE);
    SSL_CTX_set_alpn_select_cb(tls, choose_protocol, NULL);

    /* Sessions resume by ticket, which takes no memory here. With client certificates that needs
     * the name. */
    SSL_CTX_set_session_cache_mode(tls, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_session_id_context(tls, name, sizeof name - 1);

    bool is_usable = load_identity(tls, files);
    if (is_usable && files->authorities) {
        is_usable = load_authorities(tls, files->authorities);
        SSL_CTX_set_client_CA_list(tls, SSL_load_client_CA_file(files->authorities));
        SSL_CTX_set_verify(tls, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
    }
    return keep_if(is_usable, tls);
}

SSL_CTX *new_client_tls(const tls_files *files, bool verifies)
{
    SSL_CTX *tls = new_context(TLS_client_method());
    SSL_CTX_set_verify(tls, verifies ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, NULL);
    bool is_usable = (!files->certificate && !files->key) || load_identity(tls, files);
    if (is_usable && files->authorities)
        is_usable = load_authorities(tls, files->authorities);
    else if (is_usable && verifies)
        SSL_CTX_set_default_verify_paths(tls);
    return keep_if(is_usable, tls);
}
