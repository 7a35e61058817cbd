#pragma once

#include <curl/curl.h>

#include <string>

#include "config/proxy.h"

// What the cluster's connection and a download set up alike.
namespace kfast {

/// `pem` must outlive the handle's use. Empty text unsets the option.
void set_pem(CURL* handle, CURLoption option, const std::string& pem);

/// Trusts these authorities and no others, for the server and for an `https` proxy.
void trust_only(CURL* handle, const std::string& pem);

/// Also keeps libcurl from reading the proxy variables itself.
void use_proxy(CURL* handle, const Proxy& proxy);

}  // namespace kfast
