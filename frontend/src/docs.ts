import "swagger-ui-dist/swagger-ui.css";
// @ts-expect-error The package has no types.
import swaggerUi from "swagger-ui-dist/swagger-ui-es-bundle.js";

// Swagger's default validator is a service on the internet.
swaggerUi({ url: "openapi.json", dom_id: "#docs", validatorUrl: null, tryItOutEnabled: true });
