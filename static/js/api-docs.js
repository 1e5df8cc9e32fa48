const domNode = document.getElementById("api");

globalThis.SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  validatorUrl: null, // It would send the schema's address to another site.
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = domNode.dataset.csrf;
    return request;
  },
});
